package io.github.doca4j.comch;

import io.github.doca4j.Resource;
import io.github.doca4j.internal.Handle;
import io.github.doca4j.internal.Node;

/** Where a thread finds the messages of a {@link MessageSender}. It is a part of that sender, so closing either closes both. */
public final class ConsumerCompletion extends Resource {
    static {
        Handle.declare(ConsumerCompletion.class, "doca_dpa_dev_comch_consumer_completion_t");
    }

    ConsumerCompletion(Node node, long handle) {
        super(node, handle);
    }
}
