package io.github.doca4j.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.DocaException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PeerSecurityIT extends OnLoopback {
    private static Keys member;
    private static Keys stranger;

    @BeforeAll
    static void createKeys(@TempDir Path directory) {
        member = Keys.create(directory, "member");
        stranger = Keys.create(directory, "stranger");
    }

    @Test
    void endsWithKeysOfTheirOwnKnowEachOther() throws Exception {
        Peer client = connect(listen(stranger.trustedBy(member)), member.trustedBy(stranger));
        Peer accepted = nextAdmitted();
        accepted.send(new byte[] {7});
        accepted.close();

        assertThat(client.principal().orElseThrow().getName()).isEqualTo("CN=member");
        assertThat(accepted.principal().orElseThrow().getName()).isEqualTo("CN=stranger");
        assertThat(lossOf(client)).hasMessageContainingAll("CN=member at 127.0.0.1", "has closed");
        assertThat(client.receive(SOON)).containsExactly(7);
    }

    @Test
    void noHandlerSeesAClientWithoutATrustedCertificate() throws Exception {
        PeerListener listener = listen(member.security());
        for (PeerSecurity untrusted :
                new PeerSecurity[] {member.trustedBy(stranger), member.trustedBy(null), stranger.security(), CLEAR}) {
            assertRefused(DocaException.class, () -> connect(listener, untrusted), "Cannot connect", "certificate");
        }
        assertThat(admitted).isEmpty();

        connect(listener, member.security());
        assertThat(nextAdmitted().isOpen()).isTrue();
    }

    @Test
    void theListenersCertificateMustNameItsHost() throws Exception {
        PeerListener listener = listen(member.security());
        InetAddress misnamed = InetAddress.getByAddress("localhost", new byte[] {127, 0, 0, 1});
        InetSocketAddress address =
                new InetSocketAddress(misnamed, listener.address().getPort());

        assertRefused(DocaException.class, () -> Peer.connect(doca, address, member.security(), SOON), "localhost");
        assertThat(admitted).isEmpty();
    }

    @Test
    void theClearIsForLoopbackOnly() {
        assertRefused(
                IllegalArgumentException.class,
                () -> CLEAR.requireAllows(new InetSocketAddress(0)),
                "PeerSecurity.tls");
    }

    @Test
    void aKeyStoreThatCannotBeReadIsNamed() {
        assertRefused(
                IllegalArgumentException.class,
                () -> PeerSecurity.tls(member.file(), "wrong".toCharArray()),
                "member.p12",
                "password");
    }
}
