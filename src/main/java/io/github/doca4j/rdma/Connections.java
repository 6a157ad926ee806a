package io.github.doca4j.rdma;

import static java.util.Objects.requireNonNull;

import io.github.doca4j.internal.own.Failure;
import io.github.doca4j.internal.own.Node;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** The connections of one RDMA context. */
final class Connections {
    private final Node rdma;
    private final int most;
    private final List<RdmaConnection> all = new CopyOnWriteArrayList<>();
    private final Map<Long, RdmaConnection> byAddress = new ConcurrentHashMap<>();

    /** Why the context has stopped while it is still open, or null. Only one on the CPU can. */
    private volatile @Nullable Failure stopCause;

    Connections(Node rdma, int most) {
        this.rdma = rdma;
        this.most = most;
    }

    RdmaConnection add() {
        return rdma.setUp(() -> {
            requireNotEnded();
            if (all.size() == most) {
                throw new IllegalStateException(
                        rdma + " has all the connections that it was built for. Raise maxConnections.");
            }
            RdmaConnection connection = new RdmaConnection(rdma, this);
            all.add(connection);
            byAddress.put(connection.pointer.address(), connection);
            return connection;
        });
    }

    List<RdmaConnection> list() {
        return List.copyOf(all);
    }

    RdmaConnection at(MemorySegment pointer) {
        return requireNonNull(byAddress.get(pointer.address()), "DOCA named a connection that it did not export");
    }

    /** DOCA ends them all when their context stops. */
    void end(Failure cause) {
        stopCause = cause.leadingTo(rdma + " has stopped, so start a new one.");
    }

    boolean haveEnded() {
        return stopCause != null;
    }

    /** {@return what all operations fail with now that the context has stopped, or null if it runs} */
    @Nullable
    Failure failure() {
        return stopCause;
    }

    void requireNotEnded() {
        Failure cause = stopCause;
        if (cause != null) {
            throw cause.report();
        }
    }

    @Override
    public String toString() {
        return all.size() + " of " + most + " connections" + (haveEnded() ? ", stopped" : "");
    }
}
