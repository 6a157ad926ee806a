package io.github.doca4j.packets;

import io.github.doca4j.dpa.Completion;
import io.github.doca4j.emulator.Wire;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.DpaTest;
import org.junit.jupiter.api.BeforeEach;

/** A test with an open port, whose app works on queues by their handles. It would take traffic from a real port. */
abstract class RawQueues extends DpaTest {
    static final int DEPTH = 64;

    EthernetPort port;
    Wire wire;

    @BeforeEach
    final void openPort() {
        wire = emulator().startTrace().wire(doca.dpaDevice());
        port = EthernetPort.open(doca.dpaDevice(), Apps.get("ethernet_queues"));
    }

    final EthernetQueue.Builder<ReceiveQueue> receiveQueue() {
        return ReceiveQueue.builder(port, Completion.polled(port.dpa(), DEPTH));
    }

    /** {@return the queue's user index, as the kernel sees it} */
    final long postBuffers(ReceiveQueue queue) {
        return port.dpa()
                .call(
                        "post_buffers",
                        queue,
                        queue.buffers(),
                        queue.buffers().address(),
                        queue.bufferBytes(),
                        queue.depth());
    }

    final ReceiveQueue readyQueue() {
        ReceiveQueue queue = receiveQueue().create();
        postBuffers(queue);
        return queue;
    }

    /** {@return the length of the queue's next frame, or -1 for an error} */
    final long awaitFrame(ReceiveQueue queue) {
        long[] length = {0};
        eventually(() -> (length[0] = port.dpa().call("take_frame", queue.completion())) != 0);
        return length[0];
    }
}
