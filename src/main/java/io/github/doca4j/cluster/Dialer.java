package io.github.doca4j.cluster;

import static java.util.Objects.requireNonNullElse;

import io.github.doca4j.DocaException;
import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.internal.base.Daemons;
import io.github.doca4j.internal.base.Deadline;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Proxy;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateExpiredException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A client's way in. It takes a thread, since a socket's timeout bounds each read and not a whole handshake. */
final class Dialer {
    private Dialer() {}

    static Wire dial(InetSocketAddress address, PeerSecurity security, Deadline deadline) {
        String listener = "the listener at " + Wire.describe(address);
        try {
            try {
                return dial(address, security, Wire.NEWEST_VERSION, deadline);
            } catch (ExecutionException e) {
                if (!(e.getCause() instanceof Wire.OlderListener)) {
                    throw e;
                }
                return dial(address, security, 1, deadline);
            }
        } catch (ExecutionException e) {
            Throwable cause = requireNonNullElse(e.getCause(), e);
            throw new DocaException("Cannot connect to " + listener + ": " + Refusals.explain(cause, security), cause);
        } catch (TimeoutException e) {
            throw new DocaTimeoutException(
                    "No answer came from %s within %s. Check the address, and that it uses %s too."
                            .formatted(listener, deadline, security));
        } catch (InterruptedException e) {
            throw Deadline.interrupted(listener);
        }
    }

    private static Wire dial(InetSocketAddress address, PeerSecurity security, int version, Deadline deadline)
            throws ExecutionException, TimeoutException, InterruptedException {
        Socket tcp = new Socket(Proxy.NO_PROXY);
        FutureTask<Wire> attempt = new FutureTask<>(() -> enter(tcp, address, security, version));
        Thread thread = Daemons.start("peer-dialer", attempt);
        Wire wire = null;
        try {
            wire = attempt.get(deadline.remainingNanos(), TimeUnit.NANOSECONDS);
            return wire;
        } finally {
            if (wire == null) {
                Wire.close(tcp);
            }
            Daemons.join(thread, deadline.remainingNanos());
        }
    }

    private static Wire enter(Socket tcp, InetSocketAddress address, PeerSecurity security, int version)
            throws IOException, GeneralSecurityException {
        tcp.connect(address);
        Wire wire = security.enter(tcp, address, version);
        return switch (wire.read().kind()) {
            case HEARTBEAT -> wire;
            case FULL -> throw new ConnectException("it has all the peers that it takes");
            case OUT_OF_DATE ->
                throw new CertificateExpiredException(
                        "by its clock, this end's certificate or that of its authority has expired or is not yet valid");
            case MESSAGE, GOODBYE -> throw new ProtocolException("it did not let this end in");
        };
    }
}
