package io.github.doca4j.cluster;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/**
 * One end's key and whom it trusts, with the checks of dates that the JDK leaves out: it never looks at those of a trust
 * anchor, or at this end's own.
 *
 * @param own the certificates of this end's keys; like the authorities, they are unknown for a user's context
 */
record Credentials(SSLContext context, List<X509Certificate> own, List<X509Certificate> authorities) {
    static final String PROTOCOL = "TLSv1.3";

    /** Takes the keys of a store, and trusts these authorities alone. */
    static Credentials of(KeyStore keys, char[] password, List<X509Certificate> authorities)
            throws GeneralSecurityException, IOException {
        KeyManagerFactory keyManagers = KeyManagerFactory.getInstance("PKIX");
        keyManagers.init(keys, password);
        SSLContext context = SSLContext.getInstance(PROTOCOL);
        context.init(keyManagers.getKeyManagers(), trusting(authorities).getTrustManagers(), null);
        List<X509Certificate> own = new ArrayList<>();
        for (String alias : Collections.list(keys.aliases())) {
            if (keys.isKeyEntry(alias) && keys.getCertificate(alias) instanceof X509Certificate certificate) {
                own.add(certificate);
            }
        }
        return new Credentials(context, own, authorities);
    }

    static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        return store;
    }

    private static TrustManagerFactory trusting(List<X509Certificate> authorities)
            throws GeneralSecurityException, IOException {
        KeyStore store = emptyStore();
        for (X509Certificate authority : authorities) {
            store.setCertificateEntry(String.valueOf(store.size()), authority);
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        return trust;
    }

    void requireOwnIsCurrent() throws CertificateException {
        if (!own.isEmpty() && own.stream().noneMatch(Credentials::isCurrent)) {
            requireCurrent("this end's certificate", own.getFirst());
        }
    }

    /** Checks the dates of a chain that the handshake has found trusted, and those of its authority. */
    void requireCurrent(Certificate[] shown) throws GeneralSecurityException, IOException {
        X509Certificate[] chain = List.of(shown).toArray(X509Certificate[]::new);
        requireCurrent("its certificate", chain[0]);
        List<X509Certificate> current =
                authorities.stream().filter(Credentials::isCurrent).toList();
        if (current.size() < authorities.size() && !vouchFor(current, chain)) {
            for (X509Certificate authority : authorities) {
                if (vouchFor(List.of(authority), chain)) {
                    requireCurrent("its authority's certificate", authority);
                }
            }
        }
    }

    /** The handshake has checked what the certificate may be used for, so either use will do. */
    private static boolean vouchFor(List<X509Certificate> authorities, X509Certificate[] chain)
            throws GeneralSecurityException, IOException {
        if (authorities.isEmpty()) {
            return false;
        }
        X509TrustManager trust = (X509TrustManager) trusting(authorities).getTrustManagers()[0];
        try {
            trust.checkClientTrusted(chain, "UNKNOWN");
            return true;
        } catch (CertificateException asClient) {
            try {
                trust.checkServerTrusted(chain, "UNKNOWN");
                return true;
            } catch (CertificateException asListener) {
                return false;
            }
        }
    }

    private static boolean isCurrent(X509Certificate certificate) {
        try {
            certificate.checkValidity();
            return true;
        } catch (CertificateExpiredException | CertificateNotYetValidException outOfDate) {
            return false;
        }
    }

    static void requireCurrent(String role, X509Certificate certificate) throws CertificateException {
        if (isCurrent(certificate)) {
            return;
        }
        Instant start = certificate.getNotBefore().toInstant();
        String name = role + ", "
                + Wire.printable(certificate.getSubjectX500Principal().getName()) + ",";
        throw Instant.now().isBefore(start)
                ? new CertificateNotYetValidException(name + " is not valid before " + start)
                : new CertificateExpiredException(
                        name + " expired at " + certificate.getNotAfter().toInstant());
    }
}
