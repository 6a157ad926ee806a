package io.github.doca4j.bench;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.github.doca4j.Doca;
import io.github.doca4j.rdma.ConnectionDescriptor;
import io.github.doca4j.rdma.HostRdma;
import io.github.doca4j.rdma.MemoryDescriptor;
import io.github.doca4j.rdma.RdmaConnection;
import io.github.doca4j.rdma.RemoteMemory;
import io.github.doca4j.rdma.Transfer;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Queue;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Writes to another process on the emulator. {@code rdma_client.c} is that process, and does the same from C. */
@State(Scope.Thread)
public class RdmaBenchmark {
    /** The compiler shares its cores with three busy threads, so JMH's warm-up alone ends too early. */
    private static final int WARM_UP_WRITES = 25_000;

    HostRdma rdma = HostRdma.builder(Doca.open().dpaDevice()).start();
    RdmaConnection connection = rdma.newConnection();
    MemorySegment source = rdma.allocate(64).segment();

    private static final int IN_FLIGHT = 64;

    /** One more than are in flight, so that no write repeats the one whose place it takes. */
    MemorySegment[] sources = rdma.allocate(64L * (IN_FLIGHT + 1))
            .segment()
            .elements(MemoryLayout.sequenceLayout(64, JAVA_BYTE))
            .toArray(MemorySegment[]::new);

    Queue<Transfer<Void>> inFlight = new ArrayDeque<>();
    int next;

    /** It ends when this process does. */
    Process peer;

    RemoteMemory target;

    @Setup
    public void connect() throws IOException {
        peer = new ProcessBuilder(Built.file("rdma_client").toString(), "serve").start();
        InputStream in = peer.getInputStream();
        OutputStream out = peer.getOutputStream();
        byte[] ours = connection.descriptor().toRaw();
        out.write(ours.length);
        out.write(ours);
        out.flush();
        connection.connect(ConnectionDescriptor.fromRaw(in.readNBytes(in.read())));
        target = rdma.importMemory(MemoryDescriptor.fromRaw(in.readNBytes(in.read())));
        for (int i = 0; i < WARM_UP_WRITES; i++) {
            write();
            pipelined();
        }
    }

    @Benchmark
    public void write() {
        rdma.write(connection, source, target, 0).await(Context.TIMEOUT);
    }

    @Benchmark
    public void pipelined() {
        if (inFlight.size() == IN_FLIGHT) {
            inFlight.remove().await(Context.TIMEOUT);
        }
        inFlight.add(rdma.write(connection, sources[next], target, 64L * next));
        next = (next + 1) % sources.length;
    }
}
