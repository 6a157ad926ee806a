package io.github.doca4j.rdma;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.util.Objects.requireNonNull;

import io.github.doca4j.internal.net.Engine;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.internal.sdk.Scratch;
import io.github.doca4j.internal.sdk.Status;
import io.github.doca4j.raw.doca_data;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/**
 * Makes and frees DOCA's tasks for one context, for the holder of its lock. That takes six calls, so a task that has
 * succeeded is kept for the next operation of its shape, which only moves the task's buffers to its own bytes.
 */
final class Tasks {
    /** One of DOCA's {@code allocate_init} functions, with the arguments that only its kind has filled in. */
    interface Allocate {
        int apply(MemorySegment local, MemorySegment remote, MemorySegment userData, MemorySegment out);
    }

    /**
     * All that a task is made from, apart from an immediate or an operand.
     *
     * @param connection null for a receive
     */
    record Operation(TaskKind kind, @Nullable RdmaConnection connection, Range local, Range remote) {
        /** The end of a local target is all that bounds what arrives, so its buffer covers no more than the target. */
        Shape shape() {
            return new Shape(
                    kind,
                    connection,
                    kind.hasLocalData() ? local.whole() : local,
                    kind.isAtomic() ? remote : remote.whole());
        }
    }

    /** What a task keeps for life: the operation's kind and connection, and all that each of its buffers covers. */
    record Shape(TaskKind kind, @Nullable RdmaConnection connection, Range local, Range remote) {
        /** {@return the resources whose mmaps it uses} */
        List<Node> memory() {
            Node near = local.owner();
            Node far = remote.owner();
            if (near == null) {
                return far == null ? List.of() : List.of(far);
            }
            return far == null ? List.of(near) : List.of(near, far);
        }
    }

    record Task(Shape shape, MemorySegment pointer, MemorySegment localBuffer, MemorySegment remoteBuffer) {}

    /** The tasks of one of the context's two queues. With the spares, there are never more than that queue holds. */
    private static final class Pool {
        final int capacity;

        /** Those that have gone unused for longest come first. */
        final SequencedMap<Shape, Deque<Task>> spares = new LinkedHashMap<>();

        int count;

        Pool(int capacity) {
            this.capacity = capacity;
        }

        @Nullable
        Task takeSpare(Shape shape) {
            Deque<Task> alike = spares.get(shape);
            if (alike == null) {
                return null;
            }
            if (alike.size() == 1) {
                spares.remove(shape);
            }
            return alike.pop();
        }
    }

    private final Engine<?> engine;
    private final TaskBuffers buffers;
    private final Scratch noUserData = new Scratch(doca_data.sizeof());
    private final Scratch out = new Scratch(Long.BYTES);
    private final Pool sends;
    private final Pool receives;

    Tasks(Setup setup, Engine<?> engine, int sends, int receives) {
        this.engine = engine;
        this.sends = new Pool(sends);
        this.receives = new Pool(receives);
        buffers = new TaskBuffers(setup, 2L * sends + receives);
    }

    private Pool poolOf(TaskKind kind) {
        return kind == TaskKind.RECEIVE ? receives : sends;
    }

    /** The operation's queue must have room. */
    Task take(Operation operation, Allocate allocate) {
        operation.local.requireUsable();
        operation.remote.requireUsable();
        Shape shape = operation.shape();
        Pool pool = poolOf(operation.kind);
        Task spare = pool.takeSpare(shape);
        if (spare == null) {
            if (pool.count == pool.capacity) {
                freeOldestSpare(pool);
            }
            return create(operation, shape, allocate);
        }
        try {
            buffers.move(spare.localBuffer, operation.local, operation.kind.hasLocalData());
            buffers.move(spare.remoteBuffer, operation.remote, !operation.kind.writes());
            return spare;
        } catch (RuntimeException refused) {
            free(spare);
            throw refused;
        }
    }

    private Task create(Operation operation, Shape shape, Allocate allocate) {
        TaskKind kind = operation.kind;
        MemorySegment local = buffers.take(shape.local, operation.local, kind.hasLocalData());
        MemorySegment remote = MemorySegment.NULL;
        try {
            remote = buffers.take(shape.remote, operation.remote, !kind.writes());
            int code = allocate.apply(local, remote, noUserData.memory(), out.memory());
            if (code != 0) {
                throw Status.failure(kind.cName + "_allocate_init", code);
            }
            poolOf(kind).count++;
            return new Task(shape, kind.asTask.apply(out.memory().get(ADDRESS, 0)), local, remote);
        } catch (RuntimeException refused) {
            buffers.giveBack(local);
            buffers.giveBack(remote);
            throw refused;
        }
    }

    /** For one that has succeeded, in a context that still runs. */
    void recycle(Task task) {
        if (task.shape.kind.hasOperand()) {
            free(task);
        } else {
            poolOf(task.shape.kind)
                    .spares
                    .computeIfAbsent(task.shape, _ -> new ArrayDeque<>(1))
                    .push(task);
        }
    }

    void free(Task task) {
        poolOf(task.shape.kind).count--;
        engine.free(task.pointer);
        buffers.giveBack(task.localBuffer);
        buffers.giveBack(task.remoteBuffer);
    }

    private void freeOldestSpare(Pool pool) {
        free(requireNonNull(pool.takeSpare(pool.spares.firstEntry().getKey())));
    }

    void freeSpares() {
        for (Pool pool : List.of(sends, receives)) {
            while (!pool.spares.isEmpty()) {
                freeOldestSpare(pool);
            }
        }
    }

    /** Tries again to return the buffers that DOCA has refused, and gives its status. */
    int returnBuffers() {
        return buffers.returnSpent();
    }
}
