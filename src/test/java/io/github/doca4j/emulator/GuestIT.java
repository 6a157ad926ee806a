package io.github.doca4j.emulator;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.Doca;
import io.github.doca4j.DocaCallException;
import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.Launch;
import io.github.doca4j.Launched;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.SyncEvent.Direction;
import io.github.doca4j.dpa.DpaThread;
import io.github.doca4j.dpa.HostMemory;
import io.github.doca4j.dpa.Notification;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.Child;
import io.github.doca4j.testing.DpaTest;
import io.github.doca4j.testing.Threads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The emulator under signals, debuggers and the limits of a process. */
class GuestIT extends DpaTest {
    private static final Duration LIMIT = Duration.ofSeconds(1);
    private static final Duration OVER_THE_LIMIT = Duration.ofMillis(1500);

    private record Started(Dpa dpa, long pid) {}

    private Started startProcess() {
        emulator();
        DpaApp app = Apps.get("hazards");
        List<ProcessHandle> before = ProcessHandle.current().children().toList();
        Dpa dpa = doca.dpaDevice().startDpa(app);
        return new Started(
                dpa,
                ProcessHandle.current()
                        .children()
                        .filter(child -> !before.contains(child))
                        .findAny()
                        .orElseThrow()
                        .pid());
    }

    private static void signal(String name, long pid) {
        Child.of("sh", "-c", "kill -$0 $1", name, pid).succeed();
    }

    /** {@return an RPC that is under way, and ends once the memory's first word is set} */
    private static CompletableFuture<Long> awaitWindow(Dpa dpa, HostMemory memory) {
        CompletableFuture<Long> call =
                CompletableFuture.supplyAsync(() -> dpa.call("await_window", memory, memory.address()));
        eventually(() -> memory.segment().getAtIndex(JAVA_LONG, 16) == 1);
        return call;
    }

    @Test
    void theTimeForWhichADpaProcessIsStoppedCountsAgainstNoLimit() throws Exception {
        emulator().watchdog(LIMIT).rpcLimit(LIMIT);
        Started started = startProcess();
        HostMemory memory = HostMemory.allocate(started.dpa, 192);
        CompletableFuture<Long> call = awaitWindow(started.dpa, memory);
        signal("STOP", started.pid);
        Threads.sleep(OVER_THE_LIMIT);
        signal("CONT", started.pid);
        Threads.sleep(Duration.ofMillis(100));
        memory.segment().set(JAVA_LONG, 0, 7);

        assertThat(call.get(SOON.toSeconds(), SECONDS)).isEqualTo(7);
    }

    @Test
    void norDoesTheTimeForWhichTheHostIs() {
        emulator();
        Apps.get("hazards");
        assertThat(Child.java(
                                StopsItself.class,
                                "-Ddoca4j.emulator.watchdog.ms=1000",
                                "-Ddoca4j.emulator.rpc.limit.ms=1000")
                        .succeed())
                .isEqualTo("7");
    }

    static final class StopsItself {
        public static void main(String[] arguments) {
            try (Doca doca = Doca.open()) {
                Dpa dpa = doca.dpaDevice().startDpa(Apps.get("hazards"));
                HostMemory memory = HostMemory.allocate(dpa, 192);
                Child.of("true").succeed();
                CompletableFuture<Long> call = awaitWindow(dpa, memory);
                Child.of(
                                "sh",
                                "-c",
                                "kill -STOP $0; sleep 2; kill -CONT $0",
                                ProcessHandle.current().pid())
                        .succeed();
                memory.segment().set(JAVA_LONG, 0, 7);
                System.out.println(call.join());
            }
        }
    }

    /** Nothing resumes the process until all these calls have returned. They are more than a socket holds. */
    @Test
    void aStoppedProcessHoldsUpNoCallAndCatchesUpWhenItGoesOn() {
        Started stopped = startProcess();
        Dpa dpa = stopped.dpa;
        Dpa other = start("basics");
        SyncEvent woken = dpa.newEvent(Direction.DPA_TO_HOST);
        DpaThread thread =
                DpaThread.builder(dpa, "setting_thread").argument(woken).start();
        Notification notification = thread.newNotification();
        thread.run();
        notification.wake();
        woken.awaitAtLeast(1, SOON);
        signal("STOP", stopped.pid);

        thread.close();
        List<SyncEvent> events = Stream.generate(() -> dpa.newEvent(Direction.DPA_TO_HOST))
                .limit(1000)
                .toList();
        DeviceBuffer buffer = dpa.upload(new long[] {5});
        Launched launched = dpa.launch("produce", Launch.threads(2), events.getLast());
        assertRefused(DocaTimeoutException.class, () -> launched.await(BRIEFLY), "is stopped");
        assertThat(buffer.toLongArray()).containsExactly(5);
        assertThat(other.call(SOON, "echo", 7)).isEqualTo(7);
        other.newEvent(Direction.DPA_TO_HOST).close();

        signal("CONT", stopped.pid);
        launched.await(SOON);
        assertThat(events.getLast().get()).isEqualTo(2);
    }

    @Test
    void aStoppedProcessCanBeClosedAndLeavesNoFile() throws IOException {
        Started stopped = startProcess();
        stopped.dpa.newEvent(Direction.DPA_TO_HOST);
        Path image = Files.readSymbolicLink(Path.of("/proc/" + stopped.pid + "/exe"));
        assertThat(image).exists();
        signal("STOP", stopped.pid);
        stopped.dpa.close();

        assertThat(ProcessHandle.of(stopped.pid)).isEmpty();
        assertThat(image).doesNotExist();
    }

    @Test
    void gdbFindsTheKernelsOfAProcessThatItAttachesTo() {
        assumeTrue(Child.isInstalled("gdb"), "gdb is not installed");
        assertThat(Child.of("gdb", "-nx", "-batch", "-p", startProcess().pid, "-ex", "info line produce")
                        .succeed())
                .containsPattern("Line \\d+ of .*hazards.c");
    }

    @ParameterizedTest
    @CsvSource({"-v, 4000000", "-f, 1000000"})
    void underALimitASmallKernelRunsAndAFullHeapNamesTheLimit(String limit, long blocks) {
        emulator();
        Apps.get("basics");
        assertThat(underLimit(limit, blocks)).startsWith("7").contains("no room", "ulimit " + limit);
    }

    @Test
    void aLimitThatNoHeapFitsIsNamedWithNoAdviceAboutACard() {
        emulator();
        Apps.get("basics");
        assertThat(underLimit("-f", 8000))
                .contains("could not start", "ulimit -f")
                .doesNotContain("dpaeumgmt", "card");
    }

    private static String underLimit(String limit, long blocks) {
        Child java = Child.java(UsesTheHeap.class, "-Xmx128m", "-XX:CompressedClassSpaceSize=64m");
        return Child.of("sh", "-c", "ulimit $0 $1 && shift && exec \"$@\"", limit, blocks)
                .with(java.builder().command().toArray())
                .env("MALLOC_ARENA_MAX", 2)
                .succeed();
    }

    static final class UsesTheHeap {
        public static void main(String[] arguments) {
            try (Doca doca = Doca.open()) {
                Dpa dpa = doca.dpaDevice().startDpa(Apps.get("basics"));
                System.out.println(dpa.call("echo", 7));
                dpa.allocate(1 << 30);
            } catch (DocaCallException e) {
                System.out.println(e.getMessage());
            }
        }
    }
}
