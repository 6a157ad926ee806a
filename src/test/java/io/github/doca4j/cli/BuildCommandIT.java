package io.github.doca4j.cli;

import static io.github.doca4j.cli.Invocation.doca4j;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.Doca;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.DpaAppException;
import io.github.doca4j.internal.app.Variant;
import io.github.doca4j.internal.load.Install;
import io.github.doca4j.testing.Child;
import io.github.doca4j.testing.DpaTest;
import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BuildCommandIT extends DpaTest {
    @TempDir
    static Path shared;

    @TempDir
    Path directory;

    /** Prints the answer of the app on its class path. */
    public static final class Program {
        public static void main(String[] arguments) {
            try (Doca doca = Doca.open()) {
                System.out.println(doca.dpaDevice()
                        .startDpa(DpaApp.load(Program.class, "answer"))
                        .call("answer"));
            }
        }
    }

    @BeforeAll
    static void writeSources() throws IOException {
        Files.writeString(shared.resolve("answer.c"), """
                #include <doca_dpa_dev.h>
                uint64_t stored = ANSWER;
                __dpa_rpc__ uint64_t answer(void) { return stored; }
                """);
        Invocation.javac(
                        shared.resolve("classes"),
                        Files.writeString(shared.resolve("module-info.java"), "module closed {}"),
                        Files.writeString(shared.resolve("Anchor.java"), "package closed; class Anchor {}"))
                .succeed();
    }

    private static Object[] command(Path output, int answer) {
        return new Object[] {"build", "--name=answer", shared, "--cflag=-DANSWER=" + answer, "--output", output};
    }

    private Path jar(String name, Path apps) {
        Path jar = directory.resolve(name);
        Invocation.tool("jar", "-cf", jar, "-C", shared.resolve("classes"), ".", "-C", apps, ".")
                .succeed();
        return jar;
    }

    private static DpaApp load(Path... classPath) throws Exception {
        List<URL> urls = new ArrayList<>();
        for (Path entry : classPath) {
            urls.add(entry.toUri().toURL());
        }
        try (URLClassLoader loader = new URLClassLoader(urls.toArray(URL[]::new))) {
            return DpaApp.load(loader.loadClass("closed.Anchor"), "answer");
        }
    }

    private long answer(DpaApp app) {
        try (Dpa dpa = doca.dpaDevice().startDpa(app)) {
            return dpa.call("answer");
        }
    }

    private void assertNotLoaded(Path[] classPath, String... texts) {
        assertRefused(DpaAppException.class, () -> load(classPath), texts);
    }

    @Test
    void anAppLoadsFromAJarAndFromAModuleThatOpensNothing() throws Exception {
        Path apps = directory.resolve("apps");
        doca4j(command(apps, 1)).succeed();
        Path jar = jar("a b#%20.jar", apps);
        assertThat(answer(load(jar))).isEqualTo(1);
        ModuleLayer layer = ModuleLayer.boot()
                .defineModulesWithOneLoader(
                        ModuleLayer.boot()
                                .configuration()
                                .resolve(ModuleFinder.of(jar), ModuleFinder.of(), Set.of("closed")),
                        getClass().getClassLoader());
        assertThat(answer(DpaApp.load(layer.findLoader("closed").loadClass("closed.Anchor"), "answer")))
                .isEqualTo(1);
    }

    @Test
    void ofTwoAppsWithOneNameTheAnchorsOwnIsTaken() throws Exception {
        Path first = directory.resolve("first");
        Path second = directory.resolve("second");
        doca4j(command(first, 1)).succeed();
        doca4j(command(second, 2)).succeed();
        assertThat(answer(load(first, jar("own.jar", second)))).isEqualTo(2);
        assertNotLoaded(new Path[] {first, second, shared.resolve("classes")}, "Different apps", "first", "second");
    }

    @Test
    void aMissingUnfitOrDamagedBuildIsExplained() throws Exception {
        Path[] classPath = {shared.resolve("classes"), directory};
        assertNotLoaded(classPath, "no app named answer", "doca4j build");
        Path built = doca4j(command(directory, 1)).file();
        Path other = Files.move(built, built.resolveSibling("emulator-3.10-aarch64.so"));
        assertNotLoaded(
                classPath, "needs " + built.getFileName().toString().replace(".so", ""), "has emulator-3.10-aarch64.");
        doca4j(command(directory, 1)).succeed();
        assertThat(other).exists();
        assertThat(answer(load(classPath))).isEqualTo(1);
        Files.writeString(built, Files.readString(built, ISO_8859_1).replace("answer", "Answer"), ISO_8859_1);
        assertNotLoaded(classPath, built.toString(), "damaged");
        assertRefused(IllegalArgumentException.class, () -> DpaApp.load(getClass(), "../answer"), "C identifier");
    }

    @Test
    void aBuildIsInstrumentedUnlessToldOtherwiseAndEachModePrefersItsOwn() throws Exception {
        var emulator = emulator();
        Path first = directory.resolve("first");
        Path second = directory.resolve("second");
        Path replaced = doca4j(command(first, 2)).file();
        Path plain = doca4j(command(first, 1), "--no-strict").file();
        Path instrumented = doca4j(command(second, 2)).file();
        assertThat(replaced).doesNotExist();
        assertThat(instrumented).hasFileName("emulator-3.6-" + Install.architecture() + "-instrumented.so");
        assertThat(plain).content(ISO_8859_1).doesNotContain("__tsan_");
        assertThat(instrumented).content(ISO_8859_1).contains("__tsan_");

        Path classes = shared.resolve("classes");
        assertThat(answer(load(classes, first, second))).isEqualTo(2);
        emulator.strict(false);
        assertThat(answer(load(classes, second, first))).isEqualTo(1);
        assertThat(answer(load(classes, second))).isEqualTo(2);
    }

    /** No SDK is at hand, so an emulator's build is filed as one for hardware. */
    @Test
    void aJarForHardwareGetsNoInstrumentedBuild() throws IOException {
        emulator();
        Path instrumented = doca4j(command(directory, 1)).file();
        byte[] build = Files.readAllBytes(instrumented);
        List<String> log = new ArrayList<>();
        new PackagedBuilds(directory, "answer").add(new Variant(false, 3, 2, "aarch64", false), build, log::add);
        assertThat(instrumented).doesNotExist();
        assertThat(log).singleElement().asString().contains("no instrumented code");

        Invocation beside = doca4j(command(directory, 1));
        assertThat(beside.errors()).contains("This build is not instrumented");
        assertThat(beside.file()).content(ISO_8859_1).doesNotContain("__tsan_");
        doca4j(command(directory, 1), "--instrumented").fail(1, "tests' class path");
    }

    @Test
    void buildsFromOtherSourcesFailTheBuildAndThoseFromAnotherCheckoutDoNot() throws IOException {
        Path output = directory.resolve("output");
        Path here = Files.createDirectory(directory.resolve("here"));
        Path there = Files.createDirectory(directory.resolve("over there"));
        String source = "#include \"value.h\"\n__dpa_rpc__ long answer(void) { return VALUE; }\n";
        Files.writeString(here.resolve("k.c"), source);
        Files.writeString(here.resolve("value.h"), "#define VALUE 1\n");
        Files.writeString(there.resolve("k.c"), "\uFEFF" + source.replace("\n", "\r\n"));
        Files.writeString(there.resolve("value.h"), "#define VALUE 1\r\n");
        Path built = doca4j("build", "--name=answer", there, "--output", output).file();
        Path other = Files.move(built, built.resolveSibling("emulator-3.10-aarch64.so"));
        Object[] build = {"build", "--name=answer", here, "--output", output};

        doca4j(build).succeed();
        byte[] before = Files.readAllBytes(built);
        doca4j(build, "--cflag=-DEXTRA").fail(1, other + ": it was built with [], not [-DEXTRA]");
        Files.writeString(here.resolve("value.h"), "#define VALUE 2\n");
        doca4j(build).fail(1, other + ": its value.h differs");
        assertThat(built).hasBinaryContent(before);
    }

    @Test
    void theEmulatorDoesNotPassForHardware() {
        emulator();
        doca4j(command(directory, 1), "--require-hardware").fail(1, "Hardware is required", "emulator", "DOCA_HOME");
        doca4j(command(directory, 1), "--require-hardware", "--instrumented").fail(2, "cannot be combined");
        doca4j("build", "--name=a-b", shared, "--output", directory).fail(2, "C identifier");
        doca4j("build", "--name=empty", directory, "--output", directory).fail(1, "no .c file");
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void onAnInstalledSdkLoadingNeedsNoTool() {
        Path apps = directory.resolve("apps");
        Path cache = directory.resolve("cache");
        doca4j(command(apps, 1)).succeed();
        assertThat(Child.java(
                                Program.class,
                                "-cp",
                                System.getProperty("java.class.path") + ":" + apps,
                                "-Ddoca4j.backend=native",
                                "-Ddoca4j.home=" + doca.backend().home(),
                                "-Ddoca4j.cache=" + cache)
                        .env("PATH", directory.resolve("no tools"))
                        .succeed())
                .isEqualTo("1");
        assertThat(cache).isDirectoryNotContaining("glob:**/kit-*");
    }
}
