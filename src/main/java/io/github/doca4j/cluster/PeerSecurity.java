package io.github.doca4j.cluster;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/** How peers prove who they are. Whoever is let in can get descriptors, which give access to memory. */
public final class PeerSecurity {
    private final @Nullable Supplier<Credentials> tls;

    private PeerSecurity(@Nullable Supplier<Credentials> tls) {
        this.tls = tls;
    }

    /**
     * {@return TLS 1.3 on which both ends need a current certificate that the other trusts} The listener's must also name
     * the host or address to which peers connect. Trust only your own certificates, and no public authority.
     */
    public static PeerSecurity tls(SSLContext context) {
        Credentials credentials = new Credentials(requireNonNull(context, "context"), List.of(), List.of());
        return new PeerSecurity(() -> credentials);
    }

    /**
     * {@return the same from a key store, which holds this end's key and the certificates that it trusts} A store that is
     * replaced is used from the next connection on.
     *
     * @throws IllegalArgumentException if the file cannot be read with that password, or has no key that is valid now
     */
    public static PeerSecurity tls(Path keyStore, char[] password) {
        return new PeerSecurity(KeyFiles.inStore(keyStore, password.clone())::current);
    }

    /**
     * {@return the same from PEM files, as openssl and cert-manager write them} Files that are replaced are used from the
     * next connection on.
     *
     * @param key this end's private key, not encrypted
     * @param chain its certificate, and then those of any intermediate authorities
     * @param authority the certificates that it trusts
     * @throws IllegalArgumentException if a file cannot be read, or the certificate is not the key's or not valid now
     */
    public static PeerSecurity tls(Path key, Path chain, Path authority) {
        return new PeerSecurity(KeyFiles.inPem(key, chain, authority)::current);
    }

    /** {@return no encryption and no proof, for loopback addresses only} Any user of this machine can then connect. */
    public static PeerSecurity clearOnLoopback() {
        return new PeerSecurity(null);
    }

    void requireAllows(InetSocketAddress address) {
        if (address.isUnresolved()) {
            throw new IllegalArgumentException("The host " + address.getHostString() + " has no known address.");
        }
        if (tls == null && !address.getAddress().isLoopbackAddress()) {
            throw new IllegalArgumentException(
                    address.getHostString()
                            + " is no loopback address, and descriptors may not cross a network in the clear. Use PeerSecurity.tls.");
        }
    }

    /** {@return the greeted wire, once the listener at that address has proved itself} */
    Wire enter(Socket tcp, InetSocketAddress listener, int version) throws IOException, GeneralSecurityException {
        if (tls == null) {
            return Wire.greetListener(tcp, tcp, version);
        }
        Credentials credentials = tls.get();
        credentials.requireOwnIsCurrent();
        SSLSocket socket = (SSLSocket) credentials
                .context()
                .getSocketFactory()
                .createSocket(tcp, listener.getHostString(), listener.getPort(), false);
        SSLParameters parameters = socket.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        shakeHands(socket, parameters);
        credentials.requireCurrent(socket.getSession().getPeerCertificates());
        Certificate[] shown = socket.getSession().getLocalCertificates();
        if (shown != null) {
            Credentials.requireCurrent("this end's certificate", (X509Certificate) shown[0]);
        }
        return Wire.greetListener(tcp, socket, version);
    }

    /** {@return the greeted wire, once the client has proved itself} */
    Wire admit(Socket tcp) throws IOException, GeneralSecurityException {
        if (tls == null) {
            return Wire.greetClient(tcp, tcp);
        }
        Credentials credentials = tls.get();
        // A failed handshake must leave the TCP socket open, since a reset would take its alert away from the client.
        SSLSocket socket = (SSLSocket) credentials.context().getSocketFactory().createSocket(tcp, null, false);
        SSLParameters parameters = socket.getSSLParameters();
        parameters.setNeedClientAuth(true);
        shakeHands(socket, parameters);
        Wire wire = Wire.greetClient(tcp, socket);
        try {
            credentials.requireCurrent(socket.getSession().getPeerCertificates());
        } catch (GeneralSecurityException outOfDate) {
            wire.write(Wire.Kind.OUT_OF_DATE);
            throw outOfDate;
        }
        return wire;
    }

    private static void shakeHands(SSLSocket socket, SSLParameters parameters) throws IOException {
        parameters.setProtocols(new String[] {Credentials.PROTOCOL});
        socket.setSSLParameters(parameters);
        socket.startHandshake();
    }

    @Override
    public String toString() {
        return tls == null ? "no TLS" : "mutual TLS";
    }
}
