package io.github.doca4j.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.Dpa;
import io.github.doca4j.dpa.Completion;
import io.github.doca4j.dpa.DeviceMmap;
import io.github.doca4j.rdma.Rdma;
import io.github.doca4j.rdma.RdmaConnection;
import io.github.doca4j.rdma.RdmaPort;
import io.github.doca4j.testing.DpaTest;
import org.junit.jupiter.api.Test;

class SendBacklogTest extends DpaTest {
    /** NVIDIA's initiator_target sample reuses its buffer like this. */
    @Test
    void sendsThatWaitForAReceiveKeepTheDataOfTheirFlush() {
        emulator();
        RdmaPort port = RdmaPort.open(start("backlog"));
        Dpa dpa = port.dpa();
        Rdma sender = port.rdmaBuilder(Completion.polled(dpa, 4)).start();
        Rdma receiver = port.rdmaBuilder(Completion.polled(dpa, 4)).start();
        RdmaConnection senderEnd = sender.newConnection();
        RdmaConnection receiverEnd = receiver.newConnection();
        senderEnd.connect(receiverEnd.descriptor());
        receiverEnd.connect(senderEnd.descriptor());
        DeviceBuffer word = dpa.allocate(Long.BYTES);
        DeviceMmap mmap = DeviceMmap.register(dpa, word);

        for (long value = 1; value <= 3; value++) {
            word.write(0, new long[] {value});
            dpa.call("send_word", dpa, sender, mmap, word);
        }
        for (long value = 1; value <= 3; value++) {
            assertThat(dpa.call("receive_word", dpa, receiver, receiver.completion(), mmap, word))
                    .isEqualTo(value);
        }
    }
}
