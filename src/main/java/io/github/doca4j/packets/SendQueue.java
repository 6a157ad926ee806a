package io.github.doca4j.packets;

import io.github.doca4j.dpa.Completion;
import io.github.doca4j.internal.call.PassedAs;

/**
 * An Ethernet queue on which kernels send frames, as a {@code doca_dpa_dev_verbs_eth_sq_t}. A frame starts at its
 * destination MAC and has no FCS, and its buffer is busy until its completion.
 */
@PassedAs("doca_dpa_dev_verbs_eth_sq_t")
public final class SendQueue extends EthernetQueue {
    private SendQueue(Parts parts) {
        super(parts);
    }

    /** {@return a builder for a queue that reports to a completion of the port's context} */
    public static Builder<SendQueue> builder(EthernetPort port, Completion completion) {
        return new Builder<>(port, completion, /* receives= */ false, SendQueue::new);
    }
}
