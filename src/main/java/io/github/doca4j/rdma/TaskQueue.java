package io.github.doca4j.rdma;

import static io.github.doca4j.raw.doca_rdma_h.DOCA_RDMA_OPCODE_RECV_SEND;
import static io.github.doca4j.raw.doca_rdma_h.DOCA_RDMA_OPCODE_RECV_WRITE_WITH_IMM;
import static io.github.doca4j.raw.doca_rdma_h.doca_rdma_as_ctx;
import static io.github.doca4j.raw.doca_rdma_h.doca_rdma_task_receive_get_result_immediate_data;
import static io.github.doca4j.raw.doca_rdma_h.doca_rdma_task_receive_get_result_len;
import static io.github.doca4j.raw.doca_rdma_h.doca_rdma_task_receive_get_result_opcode;
import static io.github.doca4j.raw.doca_rdma_h.doca_rdma_task_receive_get_result_rdma_connection;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import io.github.doca4j.DocaError;
import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.net.Engine;
import io.github.doca4j.internal.net.Engine.Outcome;
import io.github.doca4j.internal.net.Mmaps;
import io.github.doca4j.internal.net.Permissions;
import io.github.doca4j.internal.own.Failure;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.internal.sdk.Status;
import io.github.doca4j.internal.work.Pending;
import io.github.doca4j.internal.work.Source;
import io.github.doca4j.internal.work.Wait;
import io.github.doca4j.raw.doca_rdma_task_receive_completion_cb_t;
import io.github.doca4j.rdma.Tasks.Allocate;
import io.github.doca4j.rdma.Tasks.Operation;
import io.github.doca4j.rdma.Tasks.Task;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A started RDMA context on the CPU, and its unfinished tasks. DOCA leaves open which failures stop a context, so this
 * stops it after any, and then behaves the same on every device.
 */
final class TaskQueue extends Source<TaskQueue.Unfinished<?>> {
    /** @param roomTimeout how long a new task waits while its kind's queue is full */
    record Limits(int sends, int receives, long messageBytes, Duration roomTimeout) {}

    /** An operation that DOCA has. */
    static final class Unfinished<T> extends Pending {
        final TaskKind kind;
        private final Task task;
        private final @Nullable Function<Outcome<Received>, T> readResult;
        private @Nullable T result;

        private Unfinished(TaskQueue queue, Task task, @Nullable Function<Outcome<Received>, T> readResult) {
            super(queue, task.shape().memory());
            kind = task.shape().kind();
            this.task = task;
            this.readResult = readResult;
        }

        @Override
        protected boolean isOffer() {
            return kind == TaskKind.RECEIVE;
        }

        private void succeed(Outcome<Received> outcome) {
            result = readResult == null ? null : readResult.apply(outcome);
            finish();
        }

        @SuppressWarnings("NullAway") // Only a Void is null.
        T result() {
            return result;
        }

        @Override
        public String toString() {
            return "A " + kind + " of " + owner();
        }
    }

    final MemorySegment rdma;
    final Connections connections;

    private final Limits limits;
    private final Engine<Received> engine;
    private final Tasks tasks;
    private final MemorySegment resultsMmap;

    // Guarded by the lock, which is the node's.
    /** By task. DOCA may still have one that has been cancelled. */
    private final Map<MemorySegment, Unfinished<?>> unfinished = new HashMap<>();
    /** Registered words that no atomic task is using for its result. */
    private final Deque<MemorySegment> freeResults = new ArrayDeque<>();

    /** It changes under the lock, and statistics read it without. */
    private final AtomicInteger receives = new AtomicInteger();

    TaskQueue(Setup setup, Node device, ContextSettings settings, Limits limits) {
        super(setup, setup.node().lock(), "rdma");
        this.limits = limits;
        connections = new Connections(node, settings.maxConnections());
        engine = new Engine<>(setup);
        MemorySegment results = engine.arena.allocate(JAVA_LONG, limits.sends);
        results.elements(JAVA_LONG).forEach(freeResults::add);
        resultsMmap = Mmaps.startOnHost(setup, device, results, Permissions.mask(List.of()));
        tasks = new Tasks(setup, engine, limits.sends, limits.receives);
        rdma = settings.create(setup, engine::connect);
        for (TaskKind kind : TaskKind.values()) {
            MemorySegment callback = callback(kind, engine.outcomes, connections, engine.arena);
            setup.check(kind.cName + "_set_conf", kind.configure.apply(rdma, callback, callback, size(kind)));
        }
        engine.start(setup, doca_rdma_as_ctx(rdma));
        setup.onClose("doca_ctx_stop", this::stop);
    }

    /** The callbacks of all kinds differ only in what their first argument points to. */
    private static MemorySegment callback(
            TaskKind kind, Engine.Outcomes<Received> outcomes, Connections connections, Arena arena) {
        Function<MemorySegment, Received> read = kind == TaskKind.RECEIVE ? task -> received(task, connections) : null;
        return doca_rdma_task_receive_completion_cb_t.allocate(
                (task, _, _) -> outcomes.record(task, kind.asTask, read), arena);
    }

    /** DOCA tells the connection only inside the callback. */
    private static Received received(MemorySegment task, Connections connections) {
        int opcode = doca_rdma_task_receive_get_result_opcode(task);
        return new Received(
                connections.at(doca_rdma_task_receive_get_result_rdma_connection(task)),
                doca_rdma_task_receive_get_result_len(task),
                opcode == DOCA_RDMA_OPCODE_RECV_SEND()
                        ? OptionalInt.empty()
                        : OptionalInt.of(bigEndian(doca_rdma_task_receive_get_result_immediate_data(task))),
                opcode == DOCA_RDMA_OPCODE_RECV_WRITE_WITH_IMM());
    }

    /** Converts an immediate, either way. The host's calls leave that to their caller, while a kernel's do it. */
    static int bigEndian(int immediate) {
        return ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN ? immediate : Integer.reverseBytes(immediate);
    }

    Transfer<Received> receive(Range into, Allocate allocate) {
        Operation operation = new Operation(TaskKind.RECEIVE, null, into, Range.EMPTY);
        return withRoom(
                TaskKind.RECEIVE, () -> submit(operation, allocate, outcome -> requireNonNull(outcome.received())));
    }

    Transfer<Void> move(TaskKind kind, RdmaConnection connection, Range local, Range remote, Allocate allocate) {
        return withRoom(kind, () -> submit(new Operation(kind, connection, local, remote), allocate, null));
    }

    Transfer<Long> atomic(TaskKind kind, RdmaConnection connection, Range remote, Allocate allocate) {
        return withRoom(kind, () -> {
            MemorySegment word = freeResults.getFirst();
            Range local = new Range(null, resultsMmap, word.address(), Long.BYTES, null);
            Transfer<Long> transfer = submit(new Operation(kind, connection, local, remote), allocate, _ -> {
                freeResults.add(word);
                return word.get(JAVA_LONG, 0);
            });
            freeResults.removeFirst();
            return transfer;
        });
    }

    private int size(TaskKind kind) {
        return kind == TaskKind.RECEIVE ? limits.receives : limits.sends;
    }

    int postedReceives() {
        return receives.get();
    }

    private boolean isFull(TaskKind kind) {
        return (kind == TaskKind.RECEIVE ? postedReceives() : unfinished.size() - postedReceives()) == size(kind);
    }

    private <T> T withRoom(TaskKind kind, Supplier<T> submit) {
        if (lock.tryLock()) {
            try {
                if (hasRoom(kind)) {
                    return submit.get();
                }
            } finally {
                lock.unlock();
            }
        }
        Deadline deadline = Deadline.after(limits.roomTimeout);
        List<T> submitted = new ArrayList<>(1);
        BooleanSupplier attempt = tally.countingWait(() -> hasRoom(kind) && submitted.add(submit.get()));
        if (!Wait.forCondition(node, lock, attempt, deadline, this)) {
            throw new DocaTimeoutException(
                    "%s had no room for a %s within %s, so none was started. Its queue holds %d. %s"
                            .formatted(node, kind, deadline, size(kind), kind.adviceOnTimeout()));
        }
        return submitted.getFirst();
    }

    private boolean hasRoom(TaskKind kind) {
        if (isFull(kind)) {
            tryProgress(null, false);
        }
        requireRunning();
        return !isFull(kind);
    }

    private <T> Transfer<T> submit(
            Operation operation, Allocate allocate, @Nullable Function<Outcome<Received>, T> result) {
        if (operation.local().length() > limits.messageBytes) {
            throw new IllegalArgumentException("The device moves at most " + limits.messageBytes
                    + " bytes at once, not " + operation.local().length() + ". Use slices.");
        }
        Task task = tasks.take(operation, allocate);
        try {
            if (!engine.submit(task.pointer())) {
                throw Status.failure("doca_task_submit", DocaError.AGAIN.code());
            }
        } catch (RuntimeException refused) {
            tasks.free(task);
            throw refused;
        }
        Unfinished<T> work = new Unfinished<>(this, task, result);
        unfinished.put(task.pointer(), work);
        if (work.isOffer()) {
            receives.incrementAndGet();
        }
        accept(work);
        return new Transfer<>(work);
    }

    void requireRunning() {
        node.requireUsable();
        connections.requireNotEnded();
    }

    @Override
    protected boolean advance() {
        boolean wasRunning = !connections.haveEnded();
        int before = unfinished.size();
        while (!unfinished.isEmpty()) {
            Optional<Outcome<Received>> next = engine.next();
            if (next.isEmpty()) {
                break;
            }
            finish(next.get(), tasks::recycle);
        }
        if (wasRunning && connections.haveEnded()) {
            // If it does not stop now, closing tries again and reports that.
            stop();
        }
        return unfinished.size() < before;
    }

    /** @param release takes the task if it has succeeded */
    private void finish(Outcome<Received> outcome, Consumer<Task> release) {
        Unfinished<?> ended = requireNonNull(unfinished.remove(outcome.task()));
        if (ended.isOffer()) {
            receives.decrementAndGet();
        }
        if (outcome.status() == 0) {
            release.accept(ended.task);
            ended.succeed(outcome);
            return;
        }
        tasks.free(ended.task);
        Failure earlier = connections.failure();
        if (earlier != null || !node.isAlive()) {
            ended.fail(earlier == null ? new Failure(node.refused()) : earlier);
            return;
        }
        Failure failure = new Failure(Status.failure(ended.kind.cName, outcome.status(), ended.kind.adviceOnFailure()));
        // A receive that fails by itself has lost a message, so that is reported although it is an offer.
        node.keepForClose(failure);
        ended.fail(failure);
        connections.end(failure);
    }

    private int stop() {
        tasks.freeSpares();
        return engine.stop(doca_rdma_as_ctx(rdma), outcome -> finish(outcome, tasks::free));
    }

    /** Has local or remote memory that is being built take itself out of the device's reach before its mmap goes. */
    void releaseOnClose(Setup memory) {
        memory.onClose("doca_buf_dec_refcount", tasks::returnBuffers);
        memory.onClose("doca_ctx_stop", () -> stopIfUsing(memory.node()));
    }

    private int stopIfUsing(Node memory) {
        advance();
        tasks.freeSpares();
        if (unfinished.values().stream()
                .noneMatch(work -> work.task.shape().memory().contains(memory))) {
            return 0;
        }
        if (!connections.haveEnded()) {
            connections.end(
                    new Failure(new IllegalStateException(memory + " was closed while an operation was using it.")));
        }
        return stop();
    }

    /** Only stopping the context takes a receive back, so closing the memory of one must wait for all other operations. */
    @Override
    protected Set<Node> usedByAll(Set<Node> closing) {
        boolean stops = closing.contains(node)
                || inFlight().stream()
                        .anyMatch(work -> work.isOffer()
                                && !Collections.disjoint(
                                        closing, work.task.shape().memory()));
        return stops ? closing : Set.of();
    }

    @Override
    protected boolean canCancel() {
        return true;
    }

    @Override
    protected String describe(List<Unfinished<?>> work) {
        return work.size() + (work.size() == 1 ? " operation" : " operations");
    }

    @Override
    protected String adviceOn(List<Unfinished<?>> work) {
        return work.getFirst().kind.adviceOnTimeout();
    }
}
