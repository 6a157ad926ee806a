package io.github.doca4j.emulator;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.Dpa;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.SyncEvent.Direction;
import io.github.doca4j.dpa.HostMemory;
import io.github.doca4j.testing.LogTap;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Accesses that are wrong by themselves: for their bounds, alignment, window or stack. */
class AccessCheckIT extends CheckerTest {
    @WithBothCompilers
    void anAccessStaysInsideItsBuffer(String compiler) {
        Dpa dpa = startChecked(compiler);
        DeviceBuffer bytes = dpa.upload(new byte[100]);
        dpa.allocate(1 << 20);
        dpa.call("clear", bytes, 100);
        dpa.call("store_byte", bytes, 99L);
        assertThat(dpa.call("load_byte", bytes, 99L)).isEqualTo(1);
        assertThat(dpa.call("load_int", bytes.slice(96))).isEqualTo(1 << 24);

        assertFinds(
                () -> dpa.call("store_byte", bytes, 100L),
                line("stores a byte"),
                "store reaches byte 100 of a buffer of 100 bytes");
        assertFinds(() -> dpa.call("clear", bytes, 101), line("clears"), "byte 100");
        assertFinds(() -> dpa.call("load_byte", bytes, 512L << 20), line("loads a byte"), "outside every buffer");
        assertFinds(() -> dpa.call("load_int", bytes.address() - 4), line("loads an int"), "byte -4");
    }

    @WithBothCompilers
    void aFreedBufferIsFoundEvenAfterAnotherOfItsSizeWasAllocated(String compiler) {
        Dpa dpa = startChecked(compiler);
        DeviceBuffer bytes = dpa.upload(new byte[] {5});
        long address = bytes.address();
        assertThat(dpa.call("load_byte", address, 0L)).isEqualTo(5);

        bytes.close();
        dpa.allocate(1);
        assertFinds(() -> dpa.call("load_byte", address, 0L), line("loads a byte"), "has been freed");
    }

    @WithBothCompilers
    void anAccessIsAlignedUnlessItsTypeIsPacked(String compiler) {
        Dpa dpa = startChecked(compiler);
        long address = dpa.upload(new long[] {0x0807060504030201L, 0}).address();
        assertThat(dpa.call("load_int", address + 4)).isEqualTo(0x08070605);
        assertThat(dpa.call("load_packed", address + 1)).isEqualTo(0x05040302);
        assertThat(dpa.call("add_atomically", address + 8)).isEqualTo(1);

        assertFinds(() -> dpa.call("load_int", address + 1), line("loads an int"), "misaligned", "multiple of 4");
        assertFinds(() -> dpa.call("add_atomically", address + 4), line("adds atomically"), "multiple of 8");
    }

    private static HostMemory holdingFive(Dpa dpa) {
        HostMemory memory = HostMemory.allocate(dpa, 64);
        memory.segment().set(JAVA_LONG, 0, 5);
        return memory;
    }

    @WithBothCompilers
    void aLoadThroughAWindowNeedsAnInvalidation(String compiler) {
        Dpa dpa = startChecked(compiler);
        HostMemory memory = holdingFive(dpa);
        assertThat(dpa.call("load_from_window", memory, memory.address(), 1)).isEqualTo(5);
        assertThat(dpa.call("poll_window", memory, memory.address(), 1)).isEqualTo(5);
        assertThat(dpa.call("reload_own_store", memory, memory.address())).isEqualTo(6);

        assertFinds(
                () -> dpa.call("load_from_window", memory, memory.address(), 0),
                line("loads from a window"),
                "__dpa_thread_window_read_inv()");
    }

    @WithBothCompilers
    void aPollThatEndsAtItsFirstLookIsOnlyWarnedOf(String compiler) {
        Dpa dpa = startChecked(compiler);
        HostMemory memory = holdingFive(dpa);
        List<String> warnings = new CopyOnWriteArrayList<>();
        try (var _ = LogTap.on(
                "io.github.doca4j.sdk", event -> warnings.add(event.getMessage().getFormattedMessage()))) {
            assertThat(dpa.call("poll_window", memory, memory.address(), 0)).isEqualTo(5);
            eventually(() -> warnings.stream().anyMatch(text -> text.contains(line("polls a window"))));
        }
    }

    @WithBothCompilers
    void aPointerDoesNotOutliveASecondWindow(String compiler) {
        Dpa dpa = startChecked(compiler);
        HostMemory first = holdingFive(dpa);
        HostMemory second = holdingFive(dpa);
        assertThat(dpa.call("load_after_move", first, first.address(), second, second.address(), 0, 1))
                .isEqualTo(10);

        assertFinds(
                () -> dpa.call("load_after_move", first, first.address(), second, second.address(), 0, 0),
                line("after the window moved"),
                "Take the pointer again");
    }

    @WithBothCompilers
    void aPointerDoesNotOutliveASetOnAHostEvent(String compiler) {
        Dpa dpa = startChecked(compiler);
        HostMemory memory = holdingFive(dpa);
        SyncEvent onDpa = dpa.newEvent(Direction.DPA_TO_DPA);
        assertThat(dpa.call("load_after_move", memory, memory.address(), 0, 0, onDpa, 0))
                .isEqualTo(10);

        SyncEvent onHost = dpa.newEvent(Direction.DPA_TO_HOST);
        assertFinds(
                () -> dpa.call("load_after_move", memory, memory.address(), 0, 0, onHost, 0),
                line("after the window moved"));
    }

    @WithBothCompilers
    void aThreadHasEightKibibytesOfStack(String compiler) {
        Dpa dpa = startChecked(compiler);
        assertThat(dpa.call("nearly_all_of_the_stack", 8000)).isEqualTo(4000 % 256);
        assertThat(dpa.call("recurse", 32)).isEqualTo(33 * 100);
        assertThat(dpa.call("variable_array", 8000)).isEqualTo(4000 % 256 + 1);

        assertFinds(() -> dpa.call("recurse", 50), line("recurses") + ", in recurse", "bytes of stack");
        assertFinds(() -> dpa.call("variable_array", 9000), ", in variable_array", "bytes of stack");
    }
}
