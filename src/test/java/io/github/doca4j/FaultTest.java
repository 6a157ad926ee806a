package io.github.doca4j;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.github.doca4j.dpa.Completion;
import io.github.doca4j.internal.base.Directories;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.DpaTest;
import io.github.doca4j.testing.LogTap;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.logging.log4j.core.LogEvent;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class FaultTest extends DpaTest {
    private DeviceFaultException faultOf(ThrowingCallable action) {
        DeviceFaultException fault = catchThrowableOfType(DeviceFaultException.class, action);
        assertThat(fault).isNotNull();
        doca.close();
        fault.crashFile().ifPresent(file -> {
            assertThat(file).isNotEmptyFile();
            Directories.delete(file.getParent().toFile());
        });
        return fault;
    }

    @Test
    void aCrashEndsItsContextAndNoOther() {
        Dpa bystander = start("basics");
        Dpa dpa = start("faults");
        DeviceBuffer buffer = dpa.allocate(8);
        SyncEvent event = dpa.newEvent(SyncEvent.Direction.DPA_TO_HOST);
        CompletableFuture<Long> future = event.whenAtLeast(1);
        assertRefused(
                DeviceFaultException.class,
                () -> dpa.launch("poke_later", Launch.threads(4), 8L).await(Duration.ofMinutes(1)),
                "poke_later",
                "dpa-gdbserver",
                "dpa-ps",
                "dpa-statistics");
        assertThat(dpa.hasFaulted()).isTrue();
        assertRefused(DeviceFaultException.class, () -> dpa.call("poke", buffer), "can only be closed");
        assertRefused(DeviceFaultException.class, () -> event.awaitAtLeast(1, SOON), "can only be closed");
        assertThat(future).failsWithin(SOON).withThrowableThat().withCauseInstanceOf(DeviceFaultException.class);
        assertThat(bystander.call("echo", 5)).isEqualTo(5);
        assertThat(start("faults").call("recurse", 3)).isEqualTo(6);
        faultOf(dpa::checkHealth);
    }

    @Test
    void theCrashReportNamesFunctionAndLine() throws IOException {
        emulator();
        int line = 1
                + Files.readAllLines(Apps.source("faults")).stream()
                        .takeWhile(text -> !text.contains("the faulting line"))
                        .toList()
                        .size();
        DeviceFaultException fault = faultOf(() -> start("faults").call("poke", 16));
        assertThat(fault.function()).isEqualTo("doca_dpa_rpc");
        assertThat(fault)
                .hasMessageStartingWith("Segmentation fault at address 0x10, in poke")
                .hasMessageContainingAll(
                        "doca_dpa_rpc failed with DOCA_ERROR_DRIVER",
                        "store at ",
                        "faults.c:" + line,
                        fault.crashFile().orElseThrow().toString());
    }

    @Test
    void closingAFaultedContextMakesNoCallThatFails() {
        emulator();
        Dpa dpa = start("faults");
        dpa.allocate(8);
        dpa.newEvent(SyncEvent.Direction.HOST_TO_DPA);
        Completion.polled(dpa, 2).newAsyncOps(2, 0);
        DeviceFaultException fault = catchThrowableOfType(DeviceFaultException.class, () -> dpa.call("poke", 16));
        dpa.flushLogs();
        List<LogEvent> logged = new CopyOnWriteArrayList<>();
        emulator().startTrace();
        try (var _ = LogTap.on("io.github.doca4j.sdk", logged::add)) {
            doca.close();
        }
        assertThat(emulator().trace()).isNotEmpty().allMatch(call -> call.status() == 0);
        assertThat(logged).isEmpty();
        Directories.delete(fault.crashFile().orElseThrow().getParent().toFile());
    }

    @Test
    void hostAndForeignAddressesFault() {
        emulator();
        MemorySegment host = doca.allocate(8);
        DeviceBuffer foreign = start("faults").upload(new long[] {0});
        assertThatThrownBy(() -> start("faults").call("poke", foreign.address()))
                .isInstanceOf(DeviceFaultException.class);
        assertThatThrownBy(() -> start("faults").call("poke", host.address())).isInstanceOf(DeviceFaultException.class);
        assertThat(host.get(JAVA_LONG, 0)).isZero();
        assertThat(foreign.toLongArray()).containsExactly(0);
    }

    @Test
    void aStackOverflowIsReported() {
        // Strict mode would also report the device's much smaller stack.
        emulator().strict(false);
        assertThat(faultOf(() -> start("faults").call("recurse", 1_000_000)))
                .hasMessageContaining("Stack overflow, in recurse");
    }

    @Test
    void theWatchdogEndsAnEndlessRpc() {
        emulator().watchdog(Duration.ofMillis(200));
        assertThat(faultOf(() -> start("faults").call("spin")))
                .hasMessageContainingAll("Watchdog", "200 ms", "spin at ");
    }

    @Test
    void aFutureFailsWhenTheWatchdogEndsItsKernel() {
        emulator().watchdog(Duration.ofMillis(200));
        Launched launched = start("faults").launch("spin_later", Launch.threads(3));
        assertThatThrownBy(launched.toFuture()::join)
                .cause()
                .isInstanceOf(DeviceFaultException.class)
                .hasMessageContaining("spin_later");
        doca.close();
        assertThat(launched.isDone()).isTrue();
        faultOf(() -> launched.await(SOON));
    }

    @Test
    void aMadeUpHandleIsAViolation() {
        assertKernelMisuse(
                "0x2a is no live sync_event handle", () -> start("faults").call("forge_handle", 42));
    }

    @Test
    void sanitizersTurnSilentErrorsIntoFaults() {
        emulator();
        DpaApp app = DpaApp.compiler().source(Apps.source("faults")).sanitize().compile();
        Dpa first = doca.dpaDevice().startDpa(app);
        DeviceBuffer buffer = first.upload(new byte[] {1, 2, 3});
        assertThat(first.call("read_at", buffer, 2)).isEqualTo(3);
        assertRefused(
                DeviceFaultException.class,
                () -> first.call("read_at", buffer, 3),
                "AddressSanitizer",
                "read_at",
                "faults.c:");

        Dpa second = doca.dpaDevice().startDpa(app);
        DeviceBuffer freed = second.allocate(8);
        long address = freed.address();
        freed.close();
        assertRefused(DeviceFaultException.class, () -> second.call("read_at", address, 0), "AddressSanitizer");
        assertRefused(
                DeviceFaultException.class,
                () -> doca.dpaDevice().startDpa(app).call("add_signed", Integer.MAX_VALUE, 1),
                "signed integer overflow",
                "add_signed",
                "faults.c:");
    }
}
