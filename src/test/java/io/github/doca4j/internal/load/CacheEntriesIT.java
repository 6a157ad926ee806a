package io.github.doca4j.internal.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.Doca;
import io.github.doca4j.DpaApp;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.Child;
import io.github.doca4j.testing.DpaTest;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The cache's bound, in a cache of the test's own. */
class CacheEntriesIT extends DpaTest {
    @TempDir
    Path cache;

    /** Loads an app, says so, and runs until its input ends. */
    public static final class Loading {
        public static void main(String[] arguments) throws IOException {
            try (Doca _ = Doca.open()) {
                var _ = DpaApp.load(Path.of(arguments[0]));
                System.out.println("loaded");
                var _ = System.in.read();
            }
        }
    }

    private Child loading(String app, String... options) {
        return Child.jvm("--enable-native-access=ALL-UNNAMED", "-Ddoca4j.backend=native", "-Ddoca4j.cache=" + cache)
                .with("-Ddoca4j.home=" + doca.backend().home())
                .with((Object[]) options)
                .with(Loading.class.getName(), Apps.get(app).path());
    }

    /** The file has no blocks, so a large entry costs the test no disk. */
    private Path entry(String name, int mebibytes, int daysSinceUse) throws IOException {
        Path directory = Files.createDirectories(cache.resolve(name));
        try (RandomAccessFile file =
                new RandomAccessFile(directory.resolve("data").toFile(), "rw")) {
            file.setLength((long) mebibytes << 20);
        }
        return Files.setLastModifiedTime(directory, FileTime.from(Instant.now().minus(Duration.ofDays(daysSinceUse))));
    }

    private static String app(char digit) {
        return "apps/" + String.valueOf(digit).repeat(24);
    }

    @Test
    void overOneGibibyteItDropsWhatWasUsedLongestAgoAndNothingElse() throws IOException {
        Path foreign = entry("holiday", 2000, 9);
        Path oldest = entry("kit-0123456789abcdef", 300, 5);
        Path inUse = entry(app('a'), 300, 4);
        Path older = entry(app('b'), 300, 3);
        Path newer = entry(app('c'), 100, 2);
        CacheEntries entries = new CacheEntries(cache);
        entries.countWritten(newer);
        assertThat(oldest).exists();

        FileTime lastUse = Files.getLastModifiedTime(inUse);
        assertThat(Files.getLastModifiedTime(entries.use(app('a')))).isGreaterThan(lastUse);
        Files.setLastModifiedTime(inUse, lastUse);
        entries.countWritten(entry(app('d'), 400, 0));

        assertThat(new Path[] {foreign, oldest, inUse, older, newer})
                .filteredOn(Files::exists)
                .containsExactly(foreign, inUse, newer);
    }

    @Test
    void whatAnotherJvmHasLoadedStaysUntilThatIsKilled() throws Exception {
        Process running = loading("basics").builder().start();
        Path mapped = cache.resolve("apps/mapped");
        try {
            assertThat(running.inputReader().readLine()).isEqualTo("loaded");
            Path unused = entry(app('a'), 1, 0);
            loading("core", "-Ddoca4j.cache.limit.mib=0").succeed();
            assertThat(unused).doesNotExist();
            assertThat(mapped.toFile().list()).hasSize(2);
        } finally {
            running.destroyForcibly().waitFor();
        }
        loading("faults", "-Ddoca4j.cache.limit.mib=0").succeed();
        assertThat(mapped.toFile().list()).hasSize(1);
        assertThat(cache.resolve("leases").toFile().list())
                .filteredOn(name -> name.endsWith(".alive"))
                .hasSize(1);
    }

    @Test
    void copiesOfDoca4jInOneJvmKeepEachOthersEntries() throws Exception {
        Path held = entry(app('a'), 1, 9);
        var _ = new CacheEntries(cache).use(app('a'));
        Path huge = entry(app('b'), 2000, 0);
        URL classes = CacheEntries.class.getProtectionDomain().getCodeSource().getLocation();
        try (URLClassLoader loader = new URLClassLoader(new URL[] {classes}, ClassLoader.getPlatformClassLoader())) {
            Class<?> copy = loader.loadClass(CacheEntries.class.getName());
            Object entries = copy.getConstructor(Path.class).newInstance(cache);
            copy.getMethod("use", String.class).invoke(entries, app('c'));
            copy.getMethod("countWritten", Path.class).invoke(entries, huge);
        }
        assertThat(huge).doesNotExist();

        loading("basics", "-Ddoca4j.cache.limit.mib=0").succeed();
        assertThat(held).exists();
    }
}
