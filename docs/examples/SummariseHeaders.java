import io.github.doca4j.Doca;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.dpa.RequestStream;
import java.nio.file.Path;
import java.time.Duration;

/** An IPv4 and a TCP header go through a stream, as records for structs with bit-fields and a union. */
public class SummariseHeaders {
    record Ipv4(
            int version,
            int ihl,
            int dscp,
            int ecn,
            short totalLength,
            short id,
            short fragment,
            int ttl,
            int protocol,
            short checksum,
            int source,
            int destination) {}

    /** Of the union in C, it has the member {@code flags}. */
    record Tcp(
            short sourcePort,
            short destinationPort,
            int sequence,
            int acknowledgement,
            int dataOffset,
            int flags,
            short window,
            short checksum,
            short urgent) {}

    record Headers(Ipv4 ip, Tcp tcp) {}

    record Summary(boolean isTcp, boolean opensConnection, int port, int payloadBytes) {}

    private static final int SYN = 0x02;

    private static short inNetworkOrder(int value) {
        return Short.reverseBytes((short) value);
    }

    public static void main(String[] args) {
        short none = 0;
        int client = Integer.reverseBytes(0x0a_00_00_01);
        int server = Integer.reverseBytes(0x0a_00_00_02);
        Ipv4 ip = new Ipv4(4, 5, 0, 0, inNetworkOrder(140), none, none, 64, 6, none, client, server);
        Tcp tcp = new Tcp(inNetworkOrder(50_000), inNetworkOrder(443), 0, 0, 5, SYN, inNetworkOrder(1024), none, none);
        try (Doca doca = Doca.open()) {
            Dpa dpa = doca.dpaDevice().startDpa(DpaApp.compile(Path.of("docs/examples/headers.c")));
            RequestStream<Headers, Summary> stream = RequestStream.builder(
                            dpa, "summarise", Headers.class, Summary.class)
                    .start();
            Summary summary = stream.call(new Headers(ip, tcp), Duration.ofSeconds(10));
            System.out.println(summary); // prints Summary[isTcp=true, opensConnection=true, port=443, payloadBytes=100]
        }
    }
}
