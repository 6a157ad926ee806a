package io.github.doca4j.dpa;

import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_completion_create;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_completion_set_thread;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_completion_start;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_completion_stop;

import io.github.doca4j.Dpa;
import io.github.doca4j.Resource;
import io.github.doca4j.internal.base.Sizes;
import io.github.doca4j.internal.call.PassedAs;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.raw.doca_dpa_h;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A queue of the results of asynchronous work. <b>Only kernels can read it</b>, with
 * {@code doca_dpa_dev_get_completion}; they pass results to the host by an event, an RPC or memory. It must hold all
 * elements that have not been acknowledged, since what an overflow does is not documented.
 */
@PassedAs("doca_dpa_dev_completion_t")
public final class Completion extends Resource {
    private final Dpa dpa;
    private final @Nullable DpaThread thread;

    private Completion(Node node, Dpa dpa, @Nullable DpaThread thread) {
        super(node, node.query("doca_dpa_completion_get_dpa_handle", doca_dpa_h::doca_dpa_completion_get_dpa_handle));
        this.dpa = dpa;
        this.thread = thread;
    }

    /** Creates one that triggers no thread, for kernels that poll. The size rounds up to a power of two. */
    public static Completion polled(Dpa dpa, int queueSize) {
        return create(dpa, null, queueSize);
    }

    static Completion create(Dpa dpa, @Nullable DpaThread thread, int queueSize) {
        Sizes.requireCount("A completion's queue size", queueSize);
        MemorySegment context = Internals.node(dpa).pointer();
        return Setup.create("Completion", List.of(Internals.node(thread == null ? dpa : thread)), setup -> {
            MemorySegment completion = setup.acquire(
                    "doca_dpa_completion_create",
                    out -> doca_dpa_completion_create(context, queueSize, out),
                    "doca_dpa_completion_destroy",
                    doca_dpa_h::doca_dpa_completion_destroy);
            if (thread != null) {
                setup.check(
                        "doca_dpa_completion_set_thread",
                        doca_dpa_completion_set_thread(
                                completion, Internals.node(thread).pointer()));
            }
            setup.check("doca_dpa_completion_start", doca_dpa_completion_start(completion));
            setup.onCloseStop("doca_dpa_completion_stop", () -> doca_dpa_completion_stop(completion));
            return new Completion(setup.node(), dpa, thread);
        });
    }

    /**
     * Creates a queue of asynchronous copies and event waits that reports here.
     *
     * @param queueSize how many operations can be outstanding; it rounds up to a power of two
     * @param userData what kernels read from each of its elements, below 2<sup>24</sup>
     */
    public AsyncOps newAsyncOps(int queueSize, int userData) {
        return AsyncOps.create(this, queueSize, userData);
    }

    /** {@return how many elements it holds} */
    public int queueSize() {
        return (int) Internals.node(this)
                .query("doca_dpa_completion_get_queue_size", doca_dpa_h::doca_dpa_completion_get_queue_size);
    }

    /** {@return the id that a thread's event channel reports for it} It needs DOCA 3.6. */
    public int id() {
        return (int) Internals.node(this).query("doca_dpa_completion_get_id", doca_dpa_h::doca_dpa_completion_get_id);
    }

    /** {@return the thread that it triggers} */
    public Optional<DpaThread> thread() {
        return Optional.ofNullable(thread);
    }

    /** {@return its context} */
    public Dpa dpa() {
        return dpa;
    }

    @Override
    protected String details() {
        return thread == null ? "polled" : "triggers " + Internals.name(thread);
    }
}
