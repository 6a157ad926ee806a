package io.github.doca4j.cluster;

import io.github.doca4j.Descriptor;
import io.github.doca4j.internal.base.Logs;
import io.github.doca4j.internal.sdk.HostLog;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.security.Principal;
import java.time.Duration;
import java.util.Optional;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/**
 * The frames of docs/formats.md on one socket, for one reading and one writing thread. Its errors quote nothing of a
 * frame's body, which may be a descriptor.
 */
final class Wire {
    static final int MAX_MESSAGE_BYTES = Descriptor.MAX_BYTES;
    static final int NEWEST_VERSION = 2;

    private static final int MAGIC = 0x44344a50;
    private static final int MAX_UNREAD_BYTES = 64 << 10;
    private static final byte[] NO_BODY = {};

    enum Kind {
        MESSAGE('M'),
        HEARTBEAT('H'),
        GOODBYE('G'),
        FULL('F'),
        OUT_OF_DATE('D');

        private final int tag;

        Kind(char tag) {
            this.tag = tag;
        }

        private static Kind of(int tag) throws ProtocolException {
            for (Kind kind : values()) {
                if (kind.tag == tag) {
                    return kind;
                }
            }
            throw new ProtocolException("it sent something that is no frame");
        }
    }

    @SuppressWarnings("ArrayRecordComponent") // It is handed on once, and never compared.
    record Frame(Kind kind, byte[] body) {}

    private final Socket tcp;
    private final InetSocketAddress address;
    private final @Nullable Principal principal;
    private final DataInputStream in;
    private final DataOutputStream out;
    private int version = NEWEST_VERSION;
    private Runnable onIdle = () -> {};

    private Wire(Socket tcp, Socket secured) throws IOException {
        this.tcp = tcp;
        tcp.setTcpNoDelay(true);
        address = (InetSocketAddress) tcp.getRemoteSocketAddress();
        principal = secured instanceof SSLSocket tls ? tls.getSession().getPeerPrincipal() : null;
        in = new DataInputStream(new BufferedInputStream(new Patient(secured.getInputStream())));
        out = new DataOutputStream(new BufferedOutputStream(secured.getOutputStream()));
    }

    /** A listener that speaks only an older version. It hangs up on a newer one, so the client must dial again. */
    static final class OlderListener extends ProtocolException {
        private static final long serialVersionUID = 1;

        private OlderListener() {
            super("it speaks an older version of the frames");
        }
    }

    /** Offers a version. Only closing the TCP socket ends the wait for the answer. */
    static Wire greetListener(Socket tcp, Socket secured, int version) throws IOException {
        Wire wire = new Wire(tcp, secured);
        wire.version = version;
        wire.writeGreeting();
        if (wire.readGreeting() != version) {
            throw new OlderListener();
        }
        return wire;
    }

    /** Answers with the newest version that both ends speak. It answers junk too, so that a TLS client can tell. */
    static Wire greetClient(Socket tcp, Socket secured) throws IOException {
        Wire wire = new Wire(tcp, secured);
        try {
            wire.version = Math.min(wire.readGreeting(), NEWEST_VERSION);
        } catch (ProtocolException junk) {
            wire.writeGreeting();
            throw junk;
        }
        wire.writeGreeting();
        return wire;
    }

    private void writeGreeting() throws IOException {
        out.writeInt(MAGIC);
        out.writeByte(version);
        out.flush();
    }

    private int readGreeting() throws IOException {
        int offered = in.readInt() == MAGIC ? in.readUnsignedByte() : 0;
        if (offered == 0) {
            throw new ProtocolException("it did not greet as a doca4j peer");
        }
        return offered;
    }

    /** {@return whether heartbeats carry a {@link Receipt}, as they do from version 2 on} */
    boolean hasReceipts() {
        return version > 1;
    }

    InetSocketAddress address() {
        return address;
    }

    Optional<Principal> principal() {
        return Optional.ofNullable(principal);
    }

    /** Has a read run the action after each such time in which no byte has come. Only {@link #close} ends that read. */
    void whileIdle(Duration period, Runnable action) throws IOException {
        onIdle = action;
        tcp.setSoTimeout((int) period.toMillis());
    }

    /** Goes on reading after the socket's timeout, so that it cannot tear a frame. */
    private final class Patient extends FilterInputStream {
        Patient(InputStream source) {
            super(source);
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            while (true) {
                try {
                    return super.read(bytes, offset, length);
                } catch (SocketTimeoutException idle) {
                    onIdle.run();
                }
            }
        }
    }

    Frame read() throws IOException {
        Kind kind = Kind.of(in.readUnsignedByte());
        int length = in.readInt();
        int most =
                kind == Kind.MESSAGE ? MAX_MESSAGE_BYTES : kind == Kind.HEARTBEAT && hasReceipts() ? Receipt.BYTES : 0;
        if (Integer.compareUnsigned(length, most) > 0) {
            throw new ProtocolException("it sent a frame of more than " + most + " bytes");
        }
        byte[] body = new byte[length];
        in.readFully(body);
        return new Frame(kind, body);
    }

    void write(Kind kind) throws IOException {
        write(kind, NO_BODY);
    }

    void write(Kind kind, byte[] body) throws IOException {
        out.writeByte(kind.tag);
        out.writeInt(body.length);
        out.write(body);
        out.flush();
    }

    /** Ends all reads and writes. It closes the socket under TLS, since closing TLS itself can wait for the other end. */
    void close() {
        close(tcp);
    }

    /** Ends this end's half and waits for the other's, since closing with unread bytes would discard what was just sent. */
    static void hangUpGently(Socket tcp) {
        try {
            tcp.shutdownOutput();
            var _ = tcp.getInputStream().readNBytes(MAX_UNREAD_BYTES);
        } catch (IOException gone) {
            // Then nobody is left to tell.
        }
    }

    /** {@return text of the other end's, which cannot start a line of a log} */
    static String printable(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", "?");
    }

    static void close(Closeable socket) {
        try {
            socket.close();
        } catch (IOException e) {
            HostLog.report(() -> Logs.library().debug("Closing {} failed", socket, e));
        }
    }

    static String describe(InetSocketAddress address) {
        return address.getHostString() + ":" + address.getPort();
    }

    @Override
    public String toString() {
        return (principal == null ? "" : printable(principal.getName()) + " ") + "at " + describe(address);
    }
}
