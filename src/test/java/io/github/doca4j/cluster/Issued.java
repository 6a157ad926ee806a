package io.github.doca4j.cluster;

import io.github.doca4j.testing.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;

/** A key and its certificate for 127.0.0.1, in PEM files that openssl has written. Any of them can issue others. */
record Issued(Path folder, String name) {
    private static final String CONFIGURATION = """
            [ca]
            default_ca = test
            [test]
            database = index
            new_certs_dir = .
            rand_serial = yes
            unique_subject = no
            default_md = default
            policy = anybody
            x509_extensions = names
            [anybody]
            commonName = supplied
            [names]
            subjectAltName = IP:127.0.0.1
            basicConstraints = critical, CA:true
            """;

    /** {@return a new P-256 key, which has no certificate yet} */
    static Issued key(Path parent, String name) throws IOException {
        return key(parent, name, "EC", "-pkeyopt", "ec_paramgen_curve:P-256");
    }

    static Issued key(Path parent, String name, String algorithm, String... options) throws IOException {
        Issued made = new Issued(Files.createDirectory(parent.resolve(name)), name);
        Files.writeString(made.folder.resolve("ca.cnf"), CONFIGURATION);
        Files.createFile(made.folder.resolve("index"));
        made.openssl("genpkey", "-algorithm", algorithm, "-out", made.key())
                .with((Object[]) options)
                .succeed();
        return made;
    }

    Path key() {
        return folder.resolve("tls.key");
    }

    Path certificate() {
        return folder.resolve("tls.crt");
    }

    Child openssl(Object... arguments) {
        return Child.of("openssl").with(arguments).in(folder);
    }

    Issued signedBy(Issued issuer) {
        return signedBy(issuer, -1, 30);
    }

    /** The days count from today. */
    Issued signedBy(Issued issuer, int firstDay, int lastDay) {
        openssl("req", "-new", "-key", key(), "-subj", "/CN=" + name, "-out", "request")
                .succeed();
        Child sign = openssl("ca", "-batch", "-config", "ca.cnf", "-in", "request", "-out", certificate())
                .with("-keyfile", issuer.key(), "-startdate", day(firstDay), "-enddate", day(lastDay));
        (equals(issuer) ? sign.with("-selfsign") : sign.with("-cert", issuer.certificate())).succeed();
        return this;
    }

    Issued selfSigned(int firstDay, int lastDay) {
        return signedBy(this, firstDay, lastDay);
    }

    private static String day(int fromToday) {
        return ZonedDateTime.now(ZoneOffset.UTC)
                .plusDays(fromToday)
                .format(DateTimeFormatter.ofPattern("yyMMddHHmmss'Z'"));
    }

    PeerSecurity trusting(Issued authority) {
        return PeerSecurity.tls(key(), certificate(), authority.certificate());
    }

    /** {@return a key store as openssl exports it} */
    Keys exported(Object... options) {
        Path store = folder.resolve("tls.p12");
        openssl("pkcs12", "-export", "-inkey", key(), "-in", certificate(), "-out", store)
                .with("-passout", "pass:" + Keys.PASSWORD)
                .with(options)
                .succeed();
        return new Keys(store);
    }
}
