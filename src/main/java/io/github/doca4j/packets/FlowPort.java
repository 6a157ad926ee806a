package io.github.doca4j.packets;

import static io.github.doca4j.raw.doca_flow_h.DOCA_FLOW_ENTRY_FLAGS_NO_WAIT;
import static io.github.doca4j.raw.doca_flow_h.DOCA_FLOW_ENTRY_STATUS_IN_PROCESS;
import static io.github.doca4j.raw.doca_flow_h.DOCA_FLOW_ENTRY_STATUS_SUCCESS;
import static io.github.doca4j.raw.doca_flow_h.DOCA_FLOW_PIPE_CONTROL;
import static io.github.doca4j.raw.doca_flow_h.DOCA_FLOW_PORT_DEFAULT_MISS_KERNEL;
import static io.github.doca4j.raw.doca_flow_h.doca_flow_entries_process;
import static io.github.doca4j.raw.doca_flow_h.doca_flow_pipe_cfg_create;
import static io.github.doca4j.raw.doca_flow_h.doca_flow_pipe_cfg_set_is_root;
import static io.github.doca4j.raw.doca_flow_h.doca_flow_pipe_cfg_set_name;
import static io.github.doca4j.raw.doca_flow_h.doca_flow_pipe_cfg_set_type;
import static io.github.doca4j.raw.doca_flow_h.doca_flow_pipe_control_add_entry;
import static io.github.doca4j.raw.doca_flow_h.doca_flow_pipe_create;
import static io.github.doca4j.raw.doca_flow_h.doca_flow_pipe_destroy;
import static io.github.doca4j.raw.doca_flow_h.doca_flow_pipe_entry_get_status;
import static io.github.doca4j.raw.doca_flow_h.doca_flow_pipe_remove_entry;
import static io.github.doca4j.raw.doca_flow_h.doca_flow_port_cfg_set_dev;
import static io.github.doca4j.raw.doca_flow_h.doca_flow_port_cfg_set_port_id;
import static io.github.doca4j.raw.doca_flow_h.doca_flow_port_start;
import static io.github.doca4j.raw.doca_flow_h.doca_flow_port_stop;
import static io.github.doca4j.raw.doca_flow_h.doca_flow_port_update_default_miss;
import static java.lang.foreign.MemorySegment.NULL;

import io.github.doca4j.DocaException;
import io.github.doca4j.internal.net.Attributes;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.NodeSpec;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.internal.sdk.Out;
import io.github.doca4j.raw.doca_flow_h;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.locks.Lock;

/**
 * A started port of DOCA Flow. Its rules are entries of one root pipe, and a frame that fits none goes to Linux. The lock of
 * the device guards it.
 */
final class FlowPort {
    private static final short PIPE_QUEUE = 0;
    private static final long PROCESSING_MICROS = 10_000;
    private static final int PROCESSING_ROUNDS = 500;

    private final Node node;
    private final MemorySegment port;

    /** A port that only sends has none. */
    private MemorySegment rootPipe = NULL;

    private FlowPort(Setup setup, Node device, short id) {
        node = setup.node();
        try (Attributes settings = new Attributes(
                node,
                "doca_flow_port_cfg",
                doca_flow_h::doca_flow_port_cfg_create,
                doca_flow_h::doca_flow_port_cfg_destroy)) {
            setup.check("doca_flow_port_cfg_set_port_id", doca_flow_port_cfg_set_port_id(settings.pointer(), id));
            setup.check("doca_flow_port_cfg_set_dev", doca_flow_port_cfg_set_dev(settings.pointer(), device.pointer()));
            long address = Out.value(
                    "doca_flow_port_start",
                    out -> Flow.alone(() -> doca_flow_port_start(settings.pointer(), out)),
                    Flow::checkStart);
            port = setup.adopt(
                    MemorySegment.ofAddress(address),
                    "doca_flow_port_stop",
                    started -> Flow.alone(() -> doca_flow_port_stop(started)));
        }
        setup.onCloseRun(() -> {
            if (rootPipe.address() != 0) {
                doca_flow_pipe_destroy(rootPipe);
            }
        });
        setup.check(
                "doca_flow_port_update_default_miss",
                doca_flow_port_update_default_miss(port, DOCA_FLOW_PORT_DEFAULT_MISS_KERNEL(), false));
    }

    /** It takes the context's lock and not the device node's, since a handler starts it while holding the context's. */
    static FlowPort start(Node device, Lock ofContext, short id) {
        return new NodeSpec("FlowPort", List.of(device))
                .withLock(ofContext)
                .create(setup -> new FlowPort(setup, device, id));
    }

    Node node() {
        return node;
    }

    /** Adds an entry that works when this returns, and is removed with the rule that is being built. */
    void add(Setup rule, FlowShim.Entry wanted) {
        if (rootPipe.address() == 0) {
            createRootPipe(rule);
        }
        MemorySegment entry = MemorySegment.ofAddress(rule.out(
                "doca_flow_pipe_control_add_entry",
                out -> doca_flow_pipe_control_add_entry(
                        PIPE_QUEUE,
                        rootPipe,
                        wanted.match(),
                        /* match_mask= */ NULL,
                        /* condition= */ NULL,
                        /* actions= */ NULL,
                        /* actions_mask= */ NULL,
                        /* action_descs= */ NULL,
                        /* monitor= */ NULL,
                        wanted.priority(),
                        wanted.forward(),
                        /* usr_ctx= */ NULL,
                        out)));
        rule.onClose("doca_flow_entries_process", this::process);
        rule.onClose(
                "doca_flow_pipe_remove_entry",
                () -> doca_flow_pipe_remove_entry(PIPE_QUEUE, DOCA_FLOW_ENTRY_FLAGS_NO_WAIT(), entry));
        awaitInstalled(rule, entry);
    }

    private void awaitInstalled(Setup rule, MemorySegment entry) {
        int status = DOCA_FLOW_ENTRY_STATUS_IN_PROCESS();
        for (int round = 0; round < PROCESSING_ROUNDS && status == DOCA_FLOW_ENTRY_STATUS_IN_PROCESS(); round++) {
            rule.check("doca_flow_entries_process", process());
            status = doca_flow_pipe_entry_get_status(entry);
        }
        if (status != DOCA_FLOW_ENTRY_STATUS_SUCCESS()) {
            throw new DocaException("The device has not accepted a steering rule (its status is " + status
                    + "). Set the Log4j logger io.github.doca4j.sdk to DEBUG to see DOCA's own account.");
        }
    }

    private int process() {
        return doca_flow_entries_process(port, PIPE_QUEUE, PROCESSING_MICROS, 1);
    }

    private void createRootPipe(Setup rule) {
        try (Arena arena = Arena.ofConfined();
                Attributes settings = new Attributes(
                        rule.node(),
                        "doca_flow_pipe_cfg",
                        out -> doca_flow_pipe_cfg_create(out, port),
                        doca_flow_h::doca_flow_pipe_cfg_destroy)) {
            MemorySegment config = settings.pointer();
            rule.check(
                    "doca_flow_pipe_cfg_set_name",
                    doca_flow_pipe_cfg_set_name(config, arena.allocateFrom("DOCA4J_ROOT")));
            rule.check("doca_flow_pipe_cfg_set_type", doca_flow_pipe_cfg_set_type(config, DOCA_FLOW_PIPE_CONTROL()));
            rule.check("doca_flow_pipe_cfg_set_is_root", doca_flow_pipe_cfg_set_is_root(config, true));
            rootPipe = MemorySegment.ofAddress(
                    rule.out("doca_flow_pipe_create", out -> doca_flow_pipe_create(config, NULL, NULL, out)));
        }
    }
}
