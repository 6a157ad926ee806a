package io.github.doca4j.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.Dpa;
import io.github.doca4j.dpa.Completion;
import io.github.doca4j.dpa.DeviceMmap;
import io.github.doca4j.dpa.HostMemory;
import io.github.doca4j.dpa.Mmap;
import io.github.doca4j.packets.EthernetPort;
import io.github.doca4j.packets.ReceiveQueue;
import io.github.doca4j.packets.SendQueue;
import io.github.doca4j.packets.Steering;
import io.github.doca4j.packets.Traffic;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.LogTap;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Loads past the end of a frame, and missing fences, with buffers in host memory and in the heap. */
class FrameCheckIT extends CheckerTest {
    /** The kernel has the same list. */
    private enum Use {
        SUM,
        SUM_ONE_MORE,
        COPY,
        COPY_HEADERS,
        COPY_WORDS,
        GROW,
        FENCE_TOO_EARLY,
        SEND,
        SEND_UNWRITTEN,
        SEND_LIGHTLY,
        POST_UNWRITTEN
    }

    private EthernetPort port;
    private ReceiveQueue receives;
    private SendQueue sends;
    private Wire wire;

    private void start(String compiler, boolean isHost) {
        if (port != null) {
            port.close();
        }
        port = EthernetPort.open(doca.dpaDevice(), checkedApp(compiler, "wire"));
        wire = emulator().wire(doca.dpaDevice());
        Dpa dpa = port.dpa();
        Mmap memory = isHost ? HostMemory.allocate(dpa, 256) : DeviceMmap.register(dpa, dpa.upload(new byte[256]));
        receives = ReceiveQueue.builder(port, Completion.polled(dpa, 1))
                .bufferBytes(256)
                .buffers(memory)
                .create();
        sends = SendQueue.builder(port, Completion.polled(dpa, 1))
                .bufferBytes(256)
                .buffers(memory)
                .create();
        dpa.call("post", receives, memory, memory.address(), 1);
        Steering.start(Traffic.everything(), List.of(receives));
    }

    /** {@return the sum of the bytes that the kernel has read}, which are all 1 */
    @SuppressWarnings("EnumOrdinal") // The kernel numbers its list in the same way.
    private long use(Use use, int length) {
        byte[] frame = new byte[length];
        Arrays.fill(frame, (byte) 1);
        wire.put(frame);
        Mmap memory = receives.buffers();
        return port.dpa()
                .call(
                        "use_frame",
                        receives.completion(),
                        receives,
                        sends,
                        memory,
                        memory.address(),
                        memory instanceof HostMemory ? 1 : 0,
                        use.ordinal());
    }

    private static String at(String comment) {
        return Apps.line("wire", comment);
    }

    @WithBothCompilers
    void aLoadPastTheEndOfAFrameInHostMemory(String compiler) {
        start(compiler, true);
        readsPastTheEnd();
    }

    @WithBothCompilers
    void aLoadPastTheEndOfAFrameInTheHeap(String compiler) {
        start(compiler, false);
        readsPastTheEnd();
    }

    private void readsPastTheEnd() {
        assertThat(use(Use.SUM, 200)).isEqualTo(200);
        assertThat(use(Use.SUM, 61)).isEqualTo(61);
        assertThat(use(Use.GROW, 61)).isEqualTo(161);
        assertFinds(() -> use(Use.SUM_ONE_MORE, 61), at("sum"), "reaches byte 61 of a frame of 61 bytes");

        assertThat(use(Use.COPY, 41)).isEqualTo(41);
        assertThat(use(Use.COPY_WORDS, 41)).isEqualTo(41);
        assertThat(use(Use.COPY_HEADERS, 42)).isEqualTo(42);
        assertFinds(() -> use(Use.COPY_HEADERS, 41), at("copy"), "reaches byte 41 of a frame of 41 bytes");
    }

    @WithBothCompilers
    void hostMemoryNeedsAnInvalidationAfterThePoll(String compiler) {
        start(compiler, true);
        assertThat(use(Use.SUM, 60)).isEqualTo(60);
        assertFinds(() -> use(Use.FENCE_TOO_EARLY, 60), at("sum"), "__dpa_thread_window_read_inv() after the poll");
    }

    @WithBothCompilers
    void theHeapsFenceAfterThePollIsOnlyAdvised(String compiler) {
        start(compiler, false);
        List<String> warnings = new CopyOnWriteArrayList<>();
        try (var _ = LogTap.on(
                "io.github.doca4j.sdk", event -> warnings.add(event.getMessage().getFormattedMessage()))) {
            assertThat(use(Use.SUM, 60)).isEqualTo(60);
            assertThat(warnings).isEmpty();
            assertThat(use(Use.FENCE_TOO_EARLY, 60)).isEqualTo(60);
            eventually(() -> !warnings.isEmpty());
        }
        assertThat(warnings).singleElement().asString().contains(at("sum"), "no fence since its completion");
    }

    @WithBothCompilers
    void hostMemoryNeedsAWriteBackBeforeEitherCommit(String compiler) {
        start(compiler, true);
        use(Use.SEND, 60);
        assertThat(wire.takeSent().getFirst()).startsWith(9, 1);
        assertFinds(() -> use(Use.SEND_UNWRITTEN, 60), at("commit the send"), "__dpa_thread_window_writeback()");
        assertThat(wire.takeSent().getFirst()).startsWith(1, 1);
        assertFinds(() -> use(Use.POST_UNWRITTEN, 60), at("commit the receive"), "spoil the next frame");
    }

    @WithBothCompilers
    void theHeapNeedsAWriteBackOnlyBeforeALightCommit(String compiler) {
        start(compiler, false);
        use(Use.SEND, 60);
        use(Use.SEND_UNWRITTEN, 60);
        assertThat(wire.takeSent())
                .hasSize(2)
                .allSatisfy(frame -> assertThat(frame).startsWith(9, 1));
        assertFinds(() -> use(Use.SEND_LIGHTLY, 60), at("change"), "the NIC reads this store");
    }

    @WithBothCompilers
    void aQueueTakesNoMoreThanItsDepth(String compiler) {
        start(compiler, true);
        use(Use.SUM, 60);
        Mmap memory = receives.buffers();
        assertFinds(
                () -> port.dpa().call("post", receives, memory, memory.address(), 1), "this Ethernet queue is full");
    }
}
