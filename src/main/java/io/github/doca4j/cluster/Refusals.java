package io.github.doca4j.cluster;

import static java.util.Objects.requireNonNullElse;

import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Says why a connection was not made, and what to do about it. TLS itself names only an alert or a failed check. */
final class Refusals {
    static final String RENEW = "Renew the certificate, or check the clocks of both machines.";

    private static final String TRUST =
            "A key store trusts only its own key and what keytool -importcert has added, not the chain that openssl put there; PEM files trust their authority file.";

    private Refusals() {}

    private static Optional<Throwable> find(Throwable failure, Class<?> kind) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .filter(kind::isInstance)
                .findFirst();
    }

    private static Optional<Throwable> findDates(Throwable failure) {
        return find(failure, CertificateExpiredException.class)
                .or(() -> find(failure, CertificateNotYetValidException.class));
    }

    static boolean isAboutDates(Throwable failure) {
        return findDates(failure).isPresent();
    }

    /** {@return sentences in which "it" is the other end} */
    static String explain(Throwable failure, PeerSecurity security) {
        String what = Wire.printable(requireNonNullElse(failure.getMessage(), "it hung up"));
        if (failure instanceof ConnectException || failure instanceof NoRouteToHostException) {
            return what + ". Check the address, or try again later.";
        }
        Optional<Throwable> dates = findDates(failure);
        if (dates.isPresent()) {
            return dates.get().equals(failure)
                    ? what + ". " + RENEW
                    : "its certificate has expired or is not yet valid ("
                            + dates.get().getMessage() + "). " + RENEW;
        }
        if (find(failure, CertPathBuilderException.class)
                .or(() -> find(failure, CertPathValidatorException.class))
                .isPresent()) {
            return "this end does not trust its certificate (" + what + "). " + TRUST;
        }
        if (find(failure, CertificateException.class).isPresent()) {
            return "its certificate does not fit: " + what
                    + ". A listener's must name the host or address to which clients connect.";
        }
        if (what.contains("certificate_required") || what.contains("Empty client certificate chain")) {
            return "the client showed no certificate of an authority that the listener trusts (" + what + "). " + TRUST;
        }
        if (what.contains("Received fatal alert") && (what.contains("certificate") || what.contains("unknown_ca"))) {
            return "it refused this end's certificate (" + what + "), as untrusted or out of date. " + TRUST;
        }
        return what + ". Check that it uses " + security + " too: with TLS, both ends need a certificate.";
    }
}
