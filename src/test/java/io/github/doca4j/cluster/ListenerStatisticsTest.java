package io.github.doca4j.cluster;

import static io.github.doca4j.testing.Counts.assertCounts;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.DocaException;
import io.github.doca4j.DocaTimeoutException;
import org.junit.jupiter.api.Test;

class ListenerStatisticsTest extends OnLoopback {
    @Test
    void countsPeersAndTheMessagesSentToThemAll() {
        PeerListener listener = PeerListener.start(doca, ANY_PORT, CLEAR, 2, admitted::add);
        Peer leaving = connect(listener, CLEAR);
        Peer served = nextAdmitted();
        served.send(new byte[1]);
        leaving.send(leaving.receive(SOON));
        served.receive(SOON);
        connect(listener, CLEAR);
        Peer neverReading = nextAdmitted();
        assertRefused(DocaException.class, () -> connect(listener, CLEAR), "has all the peers");
        eventually(() -> listener.statistics().turnedAway() == 1);
        assertThat(listener.statistics().peers()).isEqualTo(2);

        byte[] message = new byte[Wire.MAX_MESSAGE_BYTES];
        long fitting = Inbox.CAPACITY / Inbox.weightOf(message);
        for (int i = 0; i < fitting; i++) {
            neverReading.send(message);
        }
        assertRefused(DocaTimeoutException.class, () -> neverReading.send(message, BRIEFLY), "no room");
        leaving.close();
        eventually(() -> listener.statistics().peers() == 1);
        eventually(() -> listener.statistics().inFlight() == 0);
        assertCounts(listener.statistics(), 1 + fitting, 1 + fitting, 0, 1);
    }
}
