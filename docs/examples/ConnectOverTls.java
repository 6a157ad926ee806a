import io.github.doca4j.Descriptor;
import io.github.doca4j.Doca;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.dpa.Access;
import io.github.doca4j.dpa.Completion;
import io.github.doca4j.rdma.ConnectionDescriptor;
import io.github.doca4j.rdma.Rdma;
import io.github.doca4j.rdma.RdmaConnection;
import io.github.doca4j.rdma.RdmaPort;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLServerSocket;
import javax.net.ssl.TrustManagerFactory;

/** Two peers, here in one JVM, connect their RDMA contexts over mutually authenticated TLS. */
public final class ConnectOverTls {
    private static final int TIMEOUT_MILLIS = 60_000;

    private ConnectOverTls() {}

    static RdmaConnection connect(Dpa dpa, Socket tls) throws IOException {
        RdmaPort port = RdmaPort.open(dpa);
        Completion completion = Completion.polled(port.dpa(), 64);
        Rdma rdma = port.rdmaBuilder(completion).allow(Access.REMOTE_READ).start();
        RdmaConnection connection = rdma.newConnection();
        connection.connect(ConnectionDescriptor.fromBytes(swap(tls, connection.descriptor())));
        return connection;
    }

    static byte[] swap(Socket tls, Descriptor ours) throws IOException {
        tls.setSoTimeout(TIMEOUT_MILLIS);
        DataOutputStream out = new DataOutputStream(tls.getOutputStream());
        out.writeInt(ours.toBytes().length);
        out.write(ours.toBytes());
        DataInputStream in = new DataInputStream(tls.getInputStream());
        byte[] theirs = in.readNBytes(Math.clamp(in.readInt(), 0, Descriptor.MAX_BYTES));
        // With a timeout set, closing the socket would wait for the peer to close first.
        tls.setSoTimeout(0);
        return theirs;
    }

    static SSLContext tls(KeyStore ownKey, char[] password, KeyStore peers) throws Exception {
        KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(ownKey, password);
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(peers); // only the peers' own certificates, and no public authority
        SSLContext context = SSLContext.getInstance("TLSv1.3");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return context;
    }

    static SSLServerSocket listen(SSLContext tls, InetAddress address) throws IOException {
        SSLServerSocket server = (SSLServerSocket) tls.getServerSocketFactory().createServerSocket(0, 1, address);
        server.setNeedClientAuth(true);
        return server;
    }

    /** Real peers get their keys, and each other's certificates, when they are installed. */
    private static KeyStore newKey(char[] password) throws Exception {
        Path directory = Files.createTempDirectory("keys");
        Path file = directory.resolve("key.p12");
        try {
            ProcessBuilder keytool = new ProcessBuilder(
                    Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                    "-genkeypair",
                    "-keyalg",
                    "EC",
                    "-alias",
                    "peer",
                    "-dname",
                    "CN=" + UUID.randomUUID(),
                    "-storepass:env",
                    "PASSWORD",
                    "-keystore",
                    file.toString());
            keytool.environment().put("PASSWORD", new String(password));
            keytool.inheritIO().start().waitFor();
            return KeyStore.getInstance(file.toFile(), password);
        } finally {
            Files.deleteIfExists(file);
            Files.delete(directory);
        }
    }

    private static KeyStore trusting(KeyStore peer) throws Exception {
        KeyStore certificates = KeyStore.getInstance("PKCS12");
        certificates.load(null, null);
        certificates.setCertificateEntry("peer", peer.getCertificate("peer"));
        return certificates;
    }

    public static void main(String[] arguments) throws Exception {
        char[] password = UUID.randomUUID().toString().toCharArray();
        KeyStore serverKey = newKey(password);
        KeyStore clientKey = newKey(password);
        DpaApp app = DpaApp.compile(Path.of("dpa-src/rdma/rdma.c"));
        try (Doca doca = Doca.open();
                SSLServerSocket server =
                        listen(tls(serverKey, password, trusting(clientKey)), InetAddress.getLoopbackAddress());
                Socket client = tls(clientKey, password, trusting(serverKey))
                        .getSocketFactory()
                        .createSocket(server.getInetAddress(), server.getLocalPort());
                Socket accepted = server.accept()) {
            FutureTask<RdmaConnection> far =
                    new FutureTask<>(() -> connect(doca.dpaDevice().startDpa(app), accepted));
            Thread.ofPlatform().start(far);
            RdmaConnection near = connect(doca.dpaDevice().startDpa(app), client);
            System.out.println(near.isConnected() + " " + far.get().isConnected()); // prints true true
        }
    }
}
