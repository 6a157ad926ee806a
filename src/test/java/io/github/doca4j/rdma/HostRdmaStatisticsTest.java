package io.github.doca4j.rdma;

import static io.github.doca4j.testing.Counts.assertCounts;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.CloseException;
import io.github.doca4j.Device;
import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.testing.DpaTest;
import org.junit.jupiter.api.Test;

class HostRdmaStatisticsTest extends DpaTest {
    @Test
    void countsOperationsApartFromReceives() {
        Device device = doca.device(doca.devices().getFirst());
        HostPeer near = new HostPeer(
                device, builder -> builder.sendQueueSize(1).roomTimeout(BRIEFLY).receiverNotReadyRetries(7));
        HostPeer far = new HostPeer(device);
        near.join(far.connection);
        Runnable send = () -> near.rdma.send(near.connection, near.slice(0, 8));

        near.rdma.receive(near.slice(8, 8));
        send.run();
        assertRefused(DocaTimeoutException.class, send::run, "had no room");
        assertCounts(near.rdma.statistics(), 1, 0, 0, 1);
        assertThat(near.rdma.statistics().postedReceives()).isOne();

        far.rdma.receive(far.slice(0, 8));
        eventually(() -> near.rdma.statistics().finished() == 1);
        eventually(() -> far.rdma.statistics().postedReceives() == 0);
        assertCounts(far.rdma.statistics(), 0, 0, 0, 0);

        send.run();
        assertRefused(CloseException.class, () -> near.rdma.close(BRIEFLY), "cancelled 1 operation");
        assertCounts(near.rdma.statistics(), 2, 1, 1, 1);
        assertThat(near.rdma.statistics().postedReceives()).isZero();
    }
}
