package io.github.doca4j.internal.net;

import static io.github.doca4j.raw.doca_ctx_h.DOCA_CTX_STATE_IDLE;
import static io.github.doca4j.raw.doca_ctx_h.DOCA_CTX_STATE_STARTING;
import static io.github.doca4j.raw.doca_ctx_h.DOCA_CTX_STATE_STOPPING;
import static io.github.doca4j.raw.doca_ctx_h.doca_ctx_start;
import static io.github.doca4j.raw.doca_ctx_h.doca_ctx_stop;
import static io.github.doca4j.raw.doca_pe_h.doca_pe_connect_ctx;
import static io.github.doca4j.raw.doca_pe_h.doca_pe_progress;
import static io.github.doca4j.raw.doca_pe_h.doca_task_free;
import static io.github.doca4j.raw.doca_pe_h.doca_task_get_status;
import static io.github.doca4j.raw.doca_pe_h.doca_task_submit;

import io.github.doca4j.DocaError;
import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.base.Reflection;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.ScopeMemory;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.internal.work.Wait;
import io.github.doca4j.raw.doca_pe_h;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A progress engine with one context, and that context's tasks. For the holder of its node's lock.
 *
 * @param <R> what a task can bring back
 */
public final class Engine<R> {
    private static final Duration STATE_TIMEOUT = Duration.ofSeconds(5);

    /** For upcall stubs and messages, which must last as long as the context. */
    public final Arena arena;

    private final Node node;
    private final MemorySegment engine;
    private final Set<MemorySegment> idle = new HashSet<>();

    public final Outcomes<R> outcomes = new Outcomes<>();

    /** A task that has ended, with what it received if it succeeded. */
    public record Outcome<R>(
            MemorySegment task, int status, @Nullable R received) {}

    public static final class Outcomes<R> {
        private final Deque<Outcome<R>> ended = new ArrayDeque<>();
        private @Nullable Throwable failure;

        /** The body of an upcall, from which any exception would end the JVM. */
        public void record(
                MemorySegment task, UnaryOperator<MemorySegment> asTask, @Nullable Function<MemorySegment, R> read) {
            try {
                MemorySegment done = asTask.apply(task);
                int status = doca_task_get_status(done);
                ended.add(new Outcome<>(done, status, status == 0 && read != null ? read.apply(task) : null));
            } catch (Throwable thrown) {
                failure = thrown;
            }
        }
    }

    public Engine(Setup setup) {
        node = setup.node();
        arena = new ScopeMemory(setup).arena();
        engine = setup.acquire(
                "doca_pe_create", doca_pe_h::doca_pe_create, "doca_pe_destroy", doca_pe_h::doca_pe_destroy);
    }

    public void connect(MemorySegment context) {
        node.check("doca_pe_connect_ctx", doca_pe_connect_ctx(engine, context));
    }

    public void start(Setup setup, MemorySegment context) {
        node.check("doca_ctx_start", doca_ctx_start(context));
        setup.onClose("doca_ctx_stop", () -> stop(context, _ -> {}));
        Wait.Goal hasStarted = (_, _) -> {
            if (DocaCtx.state(context) != DOCA_CTX_STATE_STARTING()) {
                return Wait.Look.DONE;
            }
            doca_pe_progress(engine);
            return Wait.Look.STILL;
        };
        var _ = Wait.uninterruptibly(hasStarted, Deadline.after(STATE_TIMEOUT));
    }

    /** Takes a new task, to be freed when the context stops at the latest. */
    public void own(MemorySegment task) {
        idle.add(task);
    }

    /** Returns false if the other end has no room yet. Unless it is accepted, the task stays idle. */
    public boolean submit(MemorySegment task) {
        int code = doca_task_submit(task);
        if (code == DocaError.AGAIN.code()) {
            return false;
        }
        node.check("doca_task_submit", code);
        idle.remove(task);
        return true;
    }

    public void free(MemorySegment task) {
        idle.remove(task);
        doca_task_free(task);
    }

    /** {@return the oldest task that has ended, which is idle from now on} */
    public Optional<Outcome<R>> next() {
        while (outcomes.ended.isEmpty() && doca_pe_progress(engine) != 0) {
            Throwable failure = outcomes.failure;
            if (failure != null) {
                outcomes.failure = null;
                throw Reflection.unchecked(failure);
            }
        }
        Outcome<R> outcome = outcomes.ended.poll();
        if (outcome != null) {
            idle.add(outcome.task);
        }
        return Optional.ofNullable(outcome);
    }

    /** A context becomes idle once DOCA has failed its tasks and those have been freed. */
    public int stop(MemorySegment context, Consumer<Outcome<R>> onEnd) {
        long state = DocaCtx.state(context);
        int code = state == DOCA_CTX_STATE_IDLE() || state == DOCA_CTX_STATE_STOPPING() ? 0 : doca_ctx_stop(context);
        if (code != 0 && code != DocaError.IN_PROGRESS.code()) {
            return code;
        }
        Wait.Goal isIdle = (_, _) -> {
            for (Optional<Outcome<R>> ended = next(); ended.isPresent(); ended = next()) {
                onEnd.accept(ended.get());
            }
            List.copyOf(idle).forEach(this::free);
            return DocaCtx.isIdle(context) ? Wait.Look.DONE : Wait.Look.STILL;
        };
        return Wait.uninterruptibly(isIdle, Deadline.after(STATE_TIMEOUT)) ? 0 : DocaError.TIME_OUT.code();
    }
}
