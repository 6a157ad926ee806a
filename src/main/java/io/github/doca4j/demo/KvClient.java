package io.github.doca4j.demo;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.github.doca4j.Device;
import io.github.doca4j.cluster.Peer;
import io.github.doca4j.rdma.HostRdma;
import io.github.doca4j.rdma.RdmaConnection;
import io.github.doca4j.rdma.Received;
import io.github.doca4j.rdma.Transfer;
import java.lang.foreign.MemorySegment;

/** A client of {@link KvServer}, for one thread. It needs no DPA, and ends with its peer. */
final class KvClient {
    static final long GET = 1;
    static final long PUT = 2;

    final HostRdma rdma;
    final RdmaConnection connection;
    final MemorySegment request;
    final MemorySegment reply;

    KvClient(Peer server, Device device, int gidIndex) {
        rdma = server.own(HostRdma.builder(device).gidIndex(gidIndex).start());
        connection = server.join(rdma.newConnection(), Demos.TIMEOUT);
        request = rdma.allocate(3 * Long.BYTES).segment();
        reply = rdma.allocate(2 * Long.BYTES).segment();
    }

    long get(long key) {
        return ask(GET, key, 0);
    }

    /** {@return the key's value before} */
    long put(long key, long value) {
        return ask(PUT, key, value);
    }

    private long ask(long operation, long key, long value) {
        request.copyFrom(MemorySegment.ofArray(new long[] {operation, key, value}));
        Transfer<Received> answered = rdma.receive(reply);
        Transfer<Void> sent = rdma.send(connection, request);
        answered.await(Demos.TIMEOUT);
        // The next request changes these bytes.
        sent.await(Demos.TIMEOUT);
        if (reply.getAtIndex(JAVA_LONG, 0) != 0) {
            throw new IllegalArgumentException("The server has no key " + key + ". Use 0 to " + (KvServer.KEYS - 1));
        }
        return reply.getAtIndex(JAVA_LONG, 1);
    }
}
