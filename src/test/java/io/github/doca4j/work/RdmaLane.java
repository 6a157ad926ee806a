package io.github.doca4j.work;

import static io.github.doca4j.testing.DpaTest.SOON;
import static io.github.doca4j.testing.DpaTest.eventually;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.github.doca4j.Device;
import io.github.doca4j.Doca;
import io.github.doca4j.Resource;
import io.github.doca4j.dpa.Access;
import io.github.doca4j.rdma.HostRdma;
import io.github.doca4j.rdma.RdmaConnection;
import io.github.doca4j.rdma.RdmaMemory;
import io.github.doca4j.rdma.RemoteMemory;
import io.github.doca4j.rdma.Transfer;
import io.github.doca4j.work.Lane.Piece;
import java.lang.foreign.MemorySegment;

/** Each piece writes one byte to a server that outlasts the lane's scope. */
final class RdmaLane extends Lane {
    private final HostRdma client;
    private final RdmaConnection connection;
    private final MemorySegment one;
    private final MemorySegment arrived;
    private final RemoteMemory writable;
    private final RemoteMemory readOnly;

    RdmaLane(Doca doca) {
        super(doca);
        Device device = doca.device(doca.devices().getLast());
        HostRdma server = HostRdma.builder(device)
                .allow(Access.REMOTE_READ, Access.REMOTE_WRITE)
                .start();
        client = scope.own(HostRdma.builder(device).start());
        connection = client.newConnection();
        RdmaConnection back = server.newConnection();
        back.connect(connection.descriptor());
        connection.connect(back.descriptor());
        one = client.allocate(1).segment().fill((byte) 1);
        RdmaMemory target = server.allocate(MOST_PIECES, Access.REMOTE_WRITE);
        arrived = target.segment();
        writable = client.importMemory(target.descriptor());
        readOnly = client.importMemory(server.allocate(1, Access.REMOTE_READ).descriptor());
    }

    @Override
    Resource resource() {
        return client;
    }

    private Piece write(RemoteMemory target, int offset) {
        Transfer<Void> write = client.write(connection, one, target, offset);
        return piece(() -> write.await(SOON), write::isDone);
    }

    @Override
    Piece submit(int number) {
        return write(writable, number);
    }

    @Override
    Piece submitFailing() {
        Piece refused = write(readOnly, 0);
        eventually(refused::isDone);
        return refused;
    }

    @Override
    String failure() {
        return "doca_rdma_task_write";
    }

    @Override
    boolean hasTakenEffect(int number) {
        return arrived.get(JAVA_BYTE, number) == 1;
    }
}
