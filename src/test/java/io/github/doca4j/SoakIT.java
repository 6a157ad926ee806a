package io.github.doca4j;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.DpaTest;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Run with {@code mvn verify -Psoak}. */
@Tag("soak")
@Timeout(value = 30, unit = TimeUnit.MINUTES)
class SoakIT extends DpaTest {
    private static final long MIB = 1 << 20;

    interface Kernels {
        Launched mix(Launch launch, DeviceBuffer state, long step);

        Launched idle(Launch launch);
    }

    record Usage(int descriptors, int threads, long children, long heap, long resident) {
        static Usage now() throws IOException, InterruptedException {
            // Long enough for idle workers to end.
            Thread.sleep(1500);
            System.gc();
            Runtime runtime = Runtime.getRuntime();
            List<ProcessHandle> children = ProcessHandle.current().children().toList();
            long resident = residentBytes(ProcessHandle.current()) - runtime.totalMemory();
            for (ProcessHandle child : children) {
                resident += residentBytes(child);
            }
            return new Usage(
                    new File("/proc/self/fd").list().length,
                    new File("/proc/self/task").list().length,
                    children.size(),
                    runtime.totalMemory() - runtime.freeMemory(),
                    resident);
        }

        private static long residentBytes(ProcessHandle process) throws IOException {
            return 1024
                    * Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
                            .filter(line -> line.startsWith("VmRSS"))
                            .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                            .sum();
        }
    }

    /** The first tenth is the warm-up, after which nothing may grow. */
    private static void assertFlat(int count, IntConsumer action) throws Exception {
        IntStream.range(0, count / 10).forEach(action);
        Usage before = Usage.now();
        IntStream.range(0, count).forEach(action);
        Usage after = Usage.now();
        System.out.println(before + "\n" + after);
        assertThat(after.descriptors).isLessThanOrEqualTo(before.descriptors);
        assertThat(after.threads).isLessThanOrEqualTo(before.threads + 2);
        assertThat(after.children).isEqualTo(before.children);
        assertThat(after.heap).isLessThan(before.heap + 4 * MIB);
        assertThat(after.resident).isLessThan(before.resident + 32 * MIB);
    }

    @Test
    void twoThousandContexts() throws Exception {
        assertFlat(2000, _ -> {
            try (Doca own = Doca.open()) {
                Dpa dpa = own.dpaDevice().startDpa(Apps.get("basics"));
                DeviceBuffer values = dpa.upload(new long[] {2, 3});
                dpa.launch("square", Launch.threads(2).in(dpa.newChain()), values)
                        .toFuture()
                        .join();
                assertThat(dpa.call(SOON, "total", values, 2)).isEqualTo(13);
            }
        });
    }

    @Test
    void aMillionLaunches() throws Exception {
        Dpa dpa = start("basics");
        Kernels kernels = dpa.bind(Kernels.class);
        DeviceBuffer state = dpa.upload(new long[1]);
        Launch chained = Launch.threads(1).in(dpa.newChain());
        long[] expected = new long[1];
        assertFlat(1_000_000, step -> {
            if (step % 4 != 3) {
                kernels.idle(Launch.threads(1));
                return;
            }
            Launched launched = kernels.mix(chained, state, step);
            expected[0] = expected[0] * 31 + step;
            if (step % 1000 == 999) {
                launched.await(SOON);
            }
        });
        assertThat(state.toLongArray()).isEqualTo(expected);
    }
}
