package io.github.doca4j.rdma;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.Doca;
import io.github.doca4j.Dpa;
import io.github.doca4j.dpa.Access;
import io.github.doca4j.dpa.Completion;
import io.github.doca4j.dpa.DeviceMmap;
import io.github.doca4j.dpa.DeviceStruct;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.Meeting;
import java.util.function.UnaryOperator;
import org.apache.logging.log4j.Level;

/** One side of a test: a context with an RDMA context and some registered heap. */
final class Peer {
    static final Access[] ALL = {Access.REMOTE_READ, Access.REMOTE_WRITE, Access.REMOTE_ATOMIC};
    static final long SENT = 0;
    static final long SEND_ERROR = 13;

    enum Operation {
        READ,
        WRITE,
        WRITE_IMM,
        SEND,
        SEND_IMM,
        FETCH_ADD
    }

    record End(Dpa dpa, Rdma rdma, Completion completion, long address, DeviceMmap memory) {}

    final RdmaPort port;
    final Dpa dpa;
    final Rdma rdma;
    final DeviceBuffer buffer;
    final DeviceMmap memory;
    final DeviceStruct<End> end;

    Peer(Doca doca, int bytes, UnaryOperator<Rdma.Builder> settings) {
        port = RdmaPort.open(doca.dpaDevice()
                .dpaBuilder(Apps.get("rdma"))
                .logLevel(Level.ERROR)
                .start());
        dpa = port.dpa();
        rdma = settings.apply(port.rdmaBuilder(Completion.polled(dpa, 256)).allow(ALL))
                .start();
        buffer = dpa.upload(new byte[bytes]);
        memory = DeviceMmap.register(dpa, buffer, ALL);
        end = DeviceStruct.upload(dpa, "end", new End(dpa, rdma, rdma.completion(), memory.address(), memory));
    }

    Peer(Doca doca, int bytes) {
        this(doca, bytes, UnaryOperator.identity());
    }

    RdmaConnection connect(Meeting meeting) {
        RdmaConnection connection = rdma.newConnection();
        connection.connect(ConnectionDescriptor.fromBytes(
                meeting.swap("connection", connection.descriptor().toBytes())));
        return connection;
    }

    /** Returns the type of its completion. The offset is the same on both sides, unless the operation says otherwise. */
    long operate(
            Operation operation, RdmaConnection connection, RemoteMemory remote, long offset, long length, int value) {
        return operate(operation, connection, offset, remote, offset, length, value);
    }

    @SuppressWarnings("EnumOrdinal") // The kernel's enum has the same order.
    long operate(
            Operation operation,
            RdmaConnection connection,
            long offset,
            RemoteMemory remote,
            long remoteOffset,
            long length,
            int value) {
        return dpa.call(
                "operate",
                end,
                operation.ordinal(),
                connection.id(),
                offset,
                remote,
                remote.address() + remoteOffset,
                length,
                value);
    }
}
