package io.github.doca4j.comch;

import io.github.doca4j.Resource;
import io.github.doca4j.internal.Handle;
import io.github.doca4j.internal.Node;

/** The kernel's end of a {@link MessageSender}. It is a part of that sender, so closing either closes both. */
public final class DpaConsumer extends Resource {
    static {
        Handle.declare(DpaConsumer.class, "doca_dpa_dev_comch_consumer_t");
    }

    DpaConsumer(Node node, long handle) {
        super(node, handle);
    }
}
