package io.github.doca4j.packets;

import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_eth_rq_recover_from_error;

import io.github.doca4j.DocaCallException;
import io.github.doca4j.dpa.Completion;
import io.github.doca4j.internal.call.PassedAs;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;

/**
 * An Ethernet queue on which kernels post buffers, as a {@code doca_dpa_dev_verbs_eth_rq_t}. It gets frames once a {@link
 * Steering} points at it, and fills its buffers in order.
 */
@PassedAs("doca_dpa_dev_verbs_eth_rq_t")
public final class ReceiveQueue extends EthernetQueue {
    private ReceiveQueue(Parts parts) {
        super(parts);
    }

    /** {@return a builder for a queue that reports to a completion of the port's context} */
    public static Builder<ReceiveQueue> builder(EthernetPort port, Completion completion) {
        return new Builder<>(port, completion, /* receives= */ true, ReceiveQueue::new);
    }

    /**
     * Makes it ready again after an error element, as a frame that is longer than its buffer gives. Its kernel must then post
     * the buffers anew.
     *
     * @throws DocaCallException if it is not in error
     */
    public void recover() {
        Node node = Internals.node(this);
        node.run(() -> node.check(
                "doca_verbs_eth_rq_recover_from_error", doca_verbs_eth_rq_recover_from_error(node.pointer())));
    }
}
