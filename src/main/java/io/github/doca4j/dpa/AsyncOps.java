package io.github.doca4j.dpa;

import static io.github.doca4j.raw.doca_dpa_h.DOCA_DPA_COMPLETION_LOG_MAX_USER_DATA;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_async_ops_attach;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_async_ops_create;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_async_ops_start;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_async_ops_stop;

import io.github.doca4j.Resource;
import io.github.doca4j.internal.base.Sizes;
import io.github.doca4j.internal.call.PassedAs;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.raw.doca_dpa_h;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * A queue on which DPA threads post copies between mmaps and waits for events. An operation may stay queued until one
 * is posted with {@code DOCA_DPA_DEV_SUBMIT_FLAG_FLUSH}, and with {@code _OPTIMIZE_REPORTS} it may get no element of its
 * own on the {@link Completion}.
 */
@PassedAs("doca_dpa_dev_async_ops_t")
public final class AsyncOps extends Resource {
    private final Completion completion;

    private AsyncOps(Node node, Completion completion) {
        super(node, node.query("doca_dpa_async_ops_get_dpa_handle", doca_dpa_h::doca_dpa_async_ops_get_dpa_handle));
        this.completion = completion;
    }

    static AsyncOps create(Completion completion, int queueSize, int userData) {
        Sizes.requireCount("The queue size of async ops", queueSize);
        if (userData >>> DOCA_DPA_COMPLETION_LOG_MAX_USER_DATA() != 0) {
            throw new IllegalArgumentException("User data is 0 to "
                    + ((1 << DOCA_DPA_COMPLETION_LOG_MAX_USER_DATA()) - 1) + ", not " + userData + ".");
        }
        Node parent = Internals.node(completion);
        return Setup.create("AsyncOps", List.of(parent), setup -> {
            MemorySegment ops = setup.acquire(
                    "doca_dpa_async_ops_create",
                    out -> doca_dpa_async_ops_create(
                            Internals.node(completion.dpa()).pointer(), queueSize, userData, out),
                    "doca_dpa_async_ops_destroy",
                    doca_dpa_h::doca_dpa_async_ops_destroy);
            setup.check("doca_dpa_async_ops_attach", doca_dpa_async_ops_attach(ops, parent.pointer()));
            setup.check("doca_dpa_async_ops_start", doca_dpa_async_ops_start(ops));
            setup.onCloseStop("doca_dpa_async_ops_stop", () -> doca_dpa_async_ops_stop(ops));
            return new AsyncOps(setup.node(), completion);
        });
    }

    /** {@return how many operations can be outstanding} */
    public int queueSize() {
        return (int) Internals.node(this)
                .query("doca_dpa_async_ops_get_queue_size", doca_dpa_h::doca_dpa_async_ops_get_queue_size);
    }

    /** {@return what kernels read from each of its completion elements} */
    public int userData() {
        return (int) Internals.node(this)
                .query("doca_dpa_async_ops_get_user_data", doca_dpa_h::doca_dpa_async_ops_get_user_data);
    }

    /** {@return where it reports} */
    public Completion completion() {
        return completion;
    }

    @Override
    protected String details() {
        return "reports to " + Internals.name(completion);
    }
}
