package io.github.doca4j.internal;

import static io.github.doca4j.raw.doca_ctx_h.DOCA_CTX_STATE_IDLE;
import static io.github.doca4j.raw.doca_ctx_h.doca_ctx_get_state;
import static io.github.doca4j.raw.doca_ctx_h.doca_ctx_set_datapath_on_dpa;
import static io.github.doca4j.raw.doca_ctx_h.doca_ctx_start;
import static io.github.doca4j.raw.doca_ctx_h.doca_ctx_stop;

import io.github.doca4j.Dpa;
import java.lang.foreign.MemorySegment;

/** Starts and stops a {@code doca_ctx} whose datapath is on the DPA. */
public final class Contexts {
    private Contexts() {}

    public static void putOnDpa(Node node, MemorySegment context, Dpa dpa) {
        node.check(
                "doca_ctx_set_datapath_on_dpa",
                doca_ctx_set_datapath_on_dpa(context, Internals.node(dpa).pointer()));
    }

    public static void start(Node node, MemorySegment context) {
        node.check("doca_ctx_start", doca_ctx_start(context));
        node.onClose("doca_ctx_stop", () -> isIdle(context) ? 0 : doca_ctx_stop(context));
    }

    public static boolean isIdle(MemorySegment context) {
        return Out.value("doca_ctx_get_state", out -> doca_ctx_get_state(context, out)) == DOCA_CTX_STATE_IDLE();
    }
}
