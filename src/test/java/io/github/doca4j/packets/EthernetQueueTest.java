package io.github.doca4j.packets;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.DocaCallException;
import io.github.doca4j.DocaError;
import io.github.doca4j.DocaException;
import io.github.doca4j.dpa.Access;
import io.github.doca4j.dpa.Completion;
import io.github.doca4j.dpa.DeviceMmap;
import io.github.doca4j.dpa.HostMemory;
import io.github.doca4j.emulator.NativeCall;
import io.github.doca4j.emulator.Profile;
import io.github.doca4j.testing.Apps;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class EthernetQueueTest extends RawQueues {
    private static byte[] frame(long length) {
        byte[] frame = new byte[(int) length];
        new Random(length).nextBytes(frame);
        return frame;
    }

    private ReceiveQueue takingEverything(ReceiveQueue queue) {
        Steering.start(Traffic.everything(), List.of(queue));
        postBuffers(queue);
        return queue;
    }

    @Test
    void theDefaultBuffersHoldThePortsLargestFrameAndCanBeSentFrom() {
        assertThat(port.maxFrameBytes()).isEqualTo(1522);
        wire.mtu(9000);
        ReceiveQueue queue = takingEverything(receiveQueue().create());
        byte[] jumbo = frame(9022);
        wire.put(jumbo);
        assertThat(awaitFrame(queue)).isEqualTo(jumbo.length);
        assertThat(((HostMemory) queue.buffers()).segment().toArray(JAVA_BYTE)).startsWith(jumbo);

        SendQueue sender = SendQueue.builder(port, Completion.polled(port.dpa(), DEPTH))
                .buffers(queue.buffers())
                .create();
        port.dpa().call("send_frame", sender, sender.buffers(), sender.buffers().address(), jumbo.length);
        assertThat(wire.awaitSent(1, SOON)).containsExactly(jumbo);

        queue.close();
        assertThat(sender.buffers().isOpen()).isTrue();
        sender.close();
        assertThat(sender.buffers().isOpen()).isFalse();
    }

    @Test
    void buffersMayBeInTheHeapAndCloseAfterTheQueue() {
        DeviceBuffer heap = port.dpa().upload(new byte[4 * 64]);
        ReceiveQueue queue = receiveQueue()
                .depth(4)
                .bufferBytes(64)
                .userIndex(77)
                .buffers(DeviceMmap.register(port.dpa(), heap))
                .create();
        assertThat(postBuffers(queue)).isEqualTo(77);
        Steering.start(Traffic.everything(), List.of(queue));
        wire.put(frame(60));
        assertThat(awaitFrame(queue)).isEqualTo(60);
        assertThat(heap.toByteArray()).startsWith(frame(60));
        heap.close();
        assertThat(queue.isOpen()).isFalse();
    }

    @Test
    void aQueueThatALongFrameHasStoppedRecovers() {
        ReceiveQueue queue =
                takingEverything(receiveQueue().depth(1).bufferBytes(64).create());
        assertRefused(DocaCallException.class, queue::recover, "recover_from_error");
        wire.put(frame(65));
        assertThat(awaitFrame(queue)).isEqualTo(-1);
        queue.recover();
        postBuffers(queue);
        wire.put(frame(64));
        assertThat(awaitFrame(queue)).isEqualTo(64);
    }

    @Test
    void setUpAndTeardownHaveTheOrderOfNvidiasSamples() {
        takingEverything(receiveQueue().create());
        port.close();
        assertThat(emulator().trace())
                .extracting(NativeCall::function)
                .containsSubsequence(
                        "doca_verbs_pd_create",
                        "doca_verbs_pd_as_doca_dev",
                        "doca_dpa_start",
                        "doca_dpa_completion_start",
                        "doca_verbs_eth_rq_create",
                        "doca_flow_port_start",
                        "doca_flow_port_update_default_miss",
                        "doca_flow_pipe_create",
                        "doca_flow_pipe_control_add_entry",
                        "doca_flow_entries_process",
                        "doca_flow_pipe_destroy",
                        "doca_flow_port_stop",
                        "doca_verbs_eth_rq_destroy",
                        "doca_dpa_completion_destroy",
                        "doca_dpa_destroy",
                        "doca_dev_close",
                        "doca_verbs_pd_destroy",
                        "doca_verbs_context_destroy");
    }

    @Test
    void eachDeviceIsOpenOnceAndHasItsOwnTraffic() {
        assertRefused(
                IllegalStateException.class,
                () -> EthernetPort.open(doca.dpaDevice(), port.dpa().app()),
                "mlx5_0 is open as an EthernetPort already");
        takingEverything(receiveQueue().create());
        port = EthernetPort.open(doca.device("mlx5_1"), port.dpa().app());
        ReceiveQueue second = takingEverything(receiveQueue().create());
        wire.put(frame(61));
        emulator().wire(doca.device("mlx5_1")).put(frame(62));
        assertThat(awaitFrame(second)).isEqualTo(62);
    }

    @Test
    void aDeviceThatCannotIsRefusedWithTheReason() {
        port.close();
        assertRefused(
                DocaException.class,
                () -> EthernetPort.open(childFunction(), port.dpa().app()),
                "physical function");
        emulator()
                .failCall("doca_verbs_device_attr_get_is_dpa_external_datapath_supported", 1, DocaError.NOT_SUPPORTED);
        assertRefused(
                DocaException.class,
                () -> EthernetPort.open(doca.dpaDevice(), port.dpa().app()),
                "firmware");
        emulator().profile(Profile.BLUEFIELD_2);
        assertRefused(
                DocaException.class,
                () -> EthernetPort.open(doca.device("mlx5_0"), port.dpa().app()),
                "no DPA");
    }

    @Test
    void flowThatMayNotStartSaysThatItNeedsRootAndCanBeTriedAgain() {
        EthernetQueue.Builder<SendQueue> builder = SendQueue.builder(port, Completion.polled(port.dpa(), 1));
        emulator().failCall("doca_flow_port_start", 1, DocaError.NOT_PERMITTED);
        assertRefused(DocaCallException.class, builder::create, "doca_flow_port_start", "needs root");
        assertThat(port.tree()).doesNotContain("SendQueue", "HostMemory");
        assertThat(builder.create().depth()).isOne();
    }

    @Test
    void settingsThatWouldOverflowOrCorruptAreRefused() {
        Class<IllegalArgumentException> wrong = IllegalArgumentException.class;
        assertRefused(wrong, () -> receiveQueue().depth(2 * DEPTH), "overflow");
        assertRefused(wrong, () -> receiveQueue().depth(3), "power of two");
        assertRefused(wrong, () -> receiveQueue().depth(2 * port.maxReceiveDepth()), "1 to " + port.maxReceiveDepth());
        assertRefused(wrong, () -> receiveQueue().bufferBytes(Long.MAX_VALUE), "A buffer must have");
        assertRefused(
                wrong,
                () -> receiveQueue()
                        .buffers(HostMemory.allocate(port.dpa(), 64))
                        .create(),
                "do not fit");
        assertRefused(
                wrong,
                () -> receiveQueue().buffers(HostMemory.allocate(port.dpa(), 64, Access.READ_ONLY)),
                "read-only");
        Completion foreign = Completion.polled(doca.dpaDevice().startDpa(Apps.get("ethernet_queues")), 1);
        assertRefused(wrong, () -> ReceiveQueue.builder(port, foreign), "the port's dpa()");
    }
}
