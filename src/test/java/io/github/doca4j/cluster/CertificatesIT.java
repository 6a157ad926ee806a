package io.github.doca4j.cluster;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.DocaException;
import io.github.doca4j.testing.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Certificates as operators have them: in PEM files, from an authority, and with dates that pass. */
class CertificatesIT extends OnLoopback {
    private static Issued authority;
    private static Issued member;

    @TempDir
    private Path folder;

    @BeforeAll
    static void issue(@TempDir Path shared) throws IOException {
        Child.assumeInstalled("openssl");
        authority = Issued.key(shared, "authority").selfSigned(-1, 30);
        member = Issued.key(shared, "member").signedBy(authority);
    }

    private String nameOfListener(PeerListener listener) {
        try (Peer peer = connect(listener, member.trusting(authority))) {
            return peer.principal().orElseThrow().getName();
        }
    }

    private void assertKeyRefused(Path key, String... parts) {
        assertRefused(
                IllegalArgumentException.class,
                () -> PeerSecurity.tls(key, member.certificate(), authority.certificate()),
                parts);
    }

    @Test
    void keysOfEachAlgorithmAndFormConnect() throws IOException {
        Issued rsa = Issued.key(folder, "rsa", "RSA").signedBy(authority);
        Issued edwards = Issued.key(folder, "edwards", "ED25519").signedBy(authority);
        for (Issued end : List.of(member, rsa, edwards)) {
            assertThat(nameOfListener(listen(end.trusting(authority)))).isEqualTo("CN=" + end.name());
        }
        for (Issued end : List.of(member, rsa)) {
            Path traditional = folder.resolve("traditional.key");
            end.openssl("pkey", "-traditional", "-in", end.key(), "-out", traditional)
                    .succeed();
            assertThat(Files.readString(traditional)).containsPattern("BEGIN (EC|RSA) PRIVATE KEY");
            PeerSecurity security = PeerSecurity.tls(traditional, end.certificate(), authority.certificate());
            assertThat(nameOfListener(listen(security))).isEqualTo("CN=" + end.name());
        }
    }

    @Test
    void oneFileFromWindowsMayHoldTheKeyAndAChain() throws IOException {
        Issued intermediate = Issued.key(folder, "intermediate").signedBy(authority);
        Issued leaf = Issued.key(folder, "leaf").signedBy(intermediate);
        String all = Files.readString(leaf.key())
                + Files.readString(leaf.certificate())
                + Files.readString(intermediate.certificate());
        Path file = Files.writeString(folder.resolve("all.pem"), "\uFEFF" + all.replace("\n", " \r\n"));

        assertThat(nameOfListener(listen(PeerSecurity.tls(file, file, authority.certificate()))))
                .isEqualTo("CN=leaf");
    }

    @Test
    void aKeyThatCannotBeUsedIsNamedWithItsFix() throws IOException {
        Path key = folder.resolve("odd.key");
        for (String form : List.of("-traditional", "-aes256")) {
            member.openssl("pkey", form, "-aes256", "-passout", "pass:secret", "-in", member.key(), "-out", key)
                    .succeed();
            assertKeyRefused(key, "odd.key", "encrypted", "openssl pkey -in");
        }
        member.openssl("pkey", "-outform", "DER", "-in", member.key(), "-out", key)
                .succeed();
        assertKeyRefused(key, "odd.key", "openssl pkey -inform DER");
        String text = Files.readString(member.key());
        assertKeyRefused(Files.writeString(key, text, UTF_16), "odd.key", "UTF-16");
        assertKeyRefused(Files.writeString(key, text.substring(0, 100)), "odd.key", "cut short");
        assertKeyRefused(authority.key(), "not the EC key of CN=member");
        assertKeyRefused(folder.resolve("absent"), "absent", "Check the path");
    }

    @Test
    void aKeyThatIsItsOwnAnchorIsRefusedOutsideItsDates() throws Exception {
        Issued old = Issued.key(folder, "old").selfSigned(-9, -2);
        Issued early = Issued.key(folder, "early").selfSigned(2, 9);
        assertRefused(IllegalArgumentException.class, () -> old.trusting(old), "CN=old", "expired at", "Renew");
        assertRefused(IllegalArgumentException.class, early.exported()::security, "CN=early", "not valid before");

        // A user's own context gets past the check of the files.
        Keys oldKeys = old.exported();
        Keys memberKeys = member.exported();
        PeerSecurity showsOld = memberKeys.trustedBy(oldKeys);
        PeerSecurity trustsOld = oldKeys.trustedBy(memberKeys);
        assertRefused(
                DocaException.class, () -> connect(listen(showsOld), trustsOld), "its certificate, CN=old, expired");
        assertRefused(
                DocaException.class,
                () -> connect(listen(trustsOld), showsOld),
                "this end's certificate, CN=old, expired");
        assertThat(admitted).isEmpty();
    }

    @Test
    void anExpiredAuthorityVouchesForNobodyAndHarmsNoOther() throws IOException {
        Issued retired = Issued.key(folder, "retired").selfSigned(-9, -2);
        PeerSecurity orphan = Issued.key(folder, "orphan").signedBy(retired).trusting(authority);
        Files.write(retired.certificate(), Files.readAllBytes(authority.certificate()), APPEND);
        PeerSecurity trustsBoth = member.trusting(retired);

        assertRefused(DocaException.class, () -> connect(listen(orphan), trustsBoth), "CN=retired, expired");
        assertRefused(DocaException.class, () -> connect(listen(trustsBoth), orphan), "by its clock", "Renew");
        assertThat(admitted).isEmpty();
        assertThat(nameOfListener(listen(trustsBoth))).isEqualTo("CN=member");
    }

    @Test
    void aListenerTakesARenewalOnceItIsWhole() throws IOException {
        Issued first = Issued.key(folder, "first").signedBy(authority);
        Issued second = Issued.key(folder, "second").signedBy(authority);
        PeerListener fromPem = listen(first.trusting(authority));
        Peer earlier = connect(fromPem, member.trusting(authority));
        Peer earlierHere = nextAdmitted();

        Files.copy(second.key(), first.key(), REPLACE_EXISTING);
        assertThat(List.of(nameOfListener(fromPem), nameOfListener(fromPem))).containsOnly("CN=first");
        assertThat(warnings)
                .filteredOn(warning -> warning.contains("stay in use"))
                .hasSize(1);
        Files.copy(second.certificate(), first.certificate(), REPLACE_EXISTING);

        assertThat(nameOfListener(fromPem)).isEqualTo("CN=second");
        earlier.send(new byte[] {3});
        assertThat(earlierHere.receive(SOON)).containsExactly(3);
    }

    @Test
    void aReplacedKeyStoreIsTakenToo() throws IOException {
        Keys inUse = Issued.key(folder, "first").selfSigned(-1, 9).exported();
        Keys renewed = Issued.key(folder, "second").selfSigned(-1, 9).exported();
        PeerListener listener = listen(inUse.security());
        Files.copy(renewed.file(), inUse.file(), REPLACE_EXISTING);

        assertThat(connect(listener, renewed.security())
                        .principal()
                        .orElseThrow()
                        .getName())
                .isEqualTo("CN=second");
    }

    @Test
    void aRefusedClientIsAlwaysToldWhy() throws IOException {
        PeerListener listener = listen(member.trusting(authority));
        Issued impostor = Issued.key(folder, "authority").selfSigned(-1, 9);
        PeerSecurity untrusted =
                Issued.key(folder, "stranger").signedBy(impostor).trusting(authority);
        // One try could win the race between the alert and the end of the connection.
        for (int i = 0; i < 20; i++) {
            assertRefused(DocaException.class, () -> connect(listener, untrusted), "refused this end's certificate");
        }
        assertRefused(
                DocaException.class,
                () -> connect(listener, impostor.trusting(authority)),
                "refused this end's certificate");
        Keys fromOpenssl =
                Issued.key(folder, "other").signedBy(authority).exported("-certfile", authority.certificate());
        assertRefused(
                DocaException.class,
                () -> connect(listener, fromOpenssl.security()),
                "does not trust its certificate",
                "keytool -importcert");
        assertThat(admitted).isEmpty();
    }
}
