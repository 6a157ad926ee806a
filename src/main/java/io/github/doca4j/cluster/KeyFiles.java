package io.github.doca4j.cluster;

import io.github.doca4j.internal.base.Logs;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Credentials in files, which are read again for each handshake so that a renewal needs no restart. */
final class KeyFiles {
    private static final long MAX_FILE_BYTES = 4 << 20;

    private interface Parser {
        Credentials parse(List<ByteBuffer> contents) throws GeneralSecurityException, IOException;
    }

    private final List<Path> files;
    private final String advice;
    private final Parser parser;

    private List<ByteBuffer> contents = List.of();
    private Credentials credentials;
    private @Nullable String lastProblem;

    private KeyFiles(List<Path> files, String advice, Parser parser) {
        this.files = files;
        this.advice = advice;
        this.parser = parser;
        credentials = load(read());
    }

    static KeyFiles inStore(Path file, char[] password) {
        return new KeyFiles(List.of(file), "Check the file and its password.", _ -> {
            KeyStore store = KeyStore.getInstance(file.toFile(), password);
            List<X509Certificate> trusted = new ArrayList<>();
            for (String alias : Collections.list(store.aliases())) {
                if (store.getCertificate(alias) instanceof X509Certificate certificate) {
                    trusted.add(certificate);
                }
            }
            Credentials loaded = Credentials.of(store, password, trusted);
            if (loaded.own().isEmpty()) {
                throw new IllegalArgumentException(file + " has no private key. Add one with keytool -genkeypair.");
            }
            return loaded;
        });
    }

    static KeyFiles inPem(Path key, Path chain, Path authority) {
        String advice = "The chain must list each certificate once, and each before that of its issuer.";
        return new KeyFiles(List.of(key, chain, authority), advice, contents -> {
            List<X509Certificate> shown = new Pem(chain, contents.get(1).array()).certificates();
            KeyStore store = Credentials.emptyStore();
            char[] unused = "in memory".toCharArray();
            store.setKeyEntry(
                    "key",
                    new Pem(key, contents.get(0).array()).keyOf(shown.getFirst()),
                    unused,
                    shown.toArray(X509Certificate[]::new));
            return Credentials.of(
                    store, unused, new Pem(authority, contents.get(2).array()).certificates());
        });
    }

    private List<ByteBuffer> read() {
        List<ByteBuffer> all = new ArrayList<>();
        for (Path file : files) {
            try {
                if (!Files.isRegularFile(file) || Files.size(file) > MAX_FILE_BYTES) {
                    throw new IllegalArgumentException(file + " is no file of keys or certificates. Check the path.");
                }
                all.add(ByteBuffer.wrap(Files.readAllBytes(file)));
            } catch (IOException e) {
                throw new IllegalArgumentException("Cannot read " + file + ": " + e + ". Check its permissions.", e);
            }
        }
        return all;
    }

    private Credentials load(List<ByteBuffer> fresh) {
        try {
            Credentials loaded = parser.parse(fresh);
            loaded.requireOwnIsCurrent();
            contents = fresh;
            return loaded;
        } catch (GeneralSecurityException | IOException e) {
            String fix = Refusals.isAboutDates(e) ? Refusals.RENEW : advice;
            throw new IllegalArgumentException("Cannot use " + files + ": " + e.getMessage() + ". " + fix, e);
        }
    }

    /** {@return what the files hold now, or else the last that they held which could be used} */
    Credentials current() {
        String problem = reload();
        if (problem != null) {
            Logs.library().warn("The keys that were read last stay in use. {}", problem);
        }
        synchronized (this) {
            return credentials;
        }
    }

    /** {@return a problem that has not been reported yet} */
    private synchronized @Nullable String reload() {
        String before = lastProblem;
        lastProblem = null;
        try {
            // A program may delete its keys once they are read.
            if (files.stream().allMatch(Files::exists)) {
                List<ByteBuffer> fresh = read();
                if (!fresh.equals(contents)) {
                    credentials = load(fresh);
                }
            }
        } catch (IllegalArgumentException unusable) {
            lastProblem = unusable.getMessage();
        }
        return Objects.equals(before, lastProblem) ? null : lastProblem;
    }
}
