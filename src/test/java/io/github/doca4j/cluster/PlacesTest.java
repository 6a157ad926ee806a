package io.github.doca4j.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.DocaError;
import io.github.doca4j.Dpa;
import io.github.doca4j.Launch;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.internal.base.Settings;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A listener with one place, which each client must give back. */
class PlacesTest extends OnLoopback {
    @AfterEach
    void restoreTheCloseTimeout() {
        System.clearProperty(Settings.CLOSE_TIMEOUT);
    }

    private PeerListener listenForOne(Consumer<Peer> handler) {
        return PeerListener.start(doca, ANY_PORT, CLEAR, 1, handler);
    }

    @Test
    void aLaunchThatOutlastsTheCloseHoldsItsBufferAndNotThePlace() {
        Dpa dpa = start("threads");
        SyncEvent gate = dpa.newEvent(SyncEvent.Direction.HOST_TO_DPA);
        PeerListener listener = listenForOne(admitted::add);
        Peer client = connect(listener, CLEAR);
        Peer accepted = nextAdmitted();
        dpa.launch("touch", Launch.threads(1).after(gate, 1), accepted.own(dpa.upload(new byte[64])));
        System.setProperty(Settings.CLOSE_TIMEOUT, "50");
        client.close(SOON);

        lossOf(accepted);
        assertThat(listener.peerCount()).isZero();
        assertThat(dpa.tree()).contains("DeviceBuffer");
        gate.set(1);
        eventually(() ->
                !dpa.tree().contains("DeviceBuffer") && listener.tree().lines().count() == 1);
    }

    @Test
    void aResourceThatDocaRefusesToDestroyIsTriedAgain() {
        Dpa dpa = start("lifecycle");
        PeerListener listener = listenForOne(admitted::add);
        Peer client = connect(listener, CLEAR);
        nextAdmitted().own(dpa.allocate(64));
        emulator().failCall("doca_dpa_mem_free", 1, DocaError.DRIVER);
        client.close();

        eventually(() -> listener.peerCount() == 0 && listener.tree().lines().count() == 1);
        assertThat(warnings).anyMatch(warning -> warning.contains("doca_dpa_mem_free"));
    }

    @SuppressWarnings("unchecked") // Kotlin's and Groovy's handlers throw checked exceptions like this.
    private static <T extends Throwable> void throwUnchecked(Throwable failure) throws T {
        throw (T) failure;
    }

    @Test
    void whateverAHandlerThrowsIsShownAndWhatItSentArrives() {
        for (Throwable failure : List.of(new IOException(), new StackOverflowError(), new IllegalStateException())) {
            warnings.clear();
            PeerListener listener = listenForOne(client -> {
                client.send(new byte[] {4});
                PlacesTest.<RuntimeException>throwUnchecked(failure);
            });
            Peer server = connect(listener, CLEAR);

            lossOf(server);
            assertThat(server.receive(SOON)).containsExactly(4);
            assertThat(warnings).anyMatch(warning -> warning.contains("The handler of Peer"));
            eventually(() -> listener.peerCount() == 0);
        }
    }

    @Test
    void aHandlersOwnBugIsShownAlsoAfterItsClientHasGone() {
        PeerListener listener = listenForOne(client -> {
            lossOf(client);
            throw new ArithmeticException();
        });
        connect(listener, CLEAR).close();
        eventually(() -> warnings.stream().anyMatch(warning -> warning.contains("The handler of Peer")));
    }
}
