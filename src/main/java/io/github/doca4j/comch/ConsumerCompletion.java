package io.github.doca4j.comch;

import io.github.doca4j.Resource;
import io.github.doca4j.internal.call.PassedAs;
import io.github.doca4j.internal.own.Node;

/** Where a thread finds the messages of a {@link MessageSender}. It is a part of that sender, so closing either closes both. */
@PassedAs("doca_dpa_dev_comch_consumer_completion_t")
public final class ConsumerCompletion extends Resource {
    ConsumerCompletion(Node node, long handle) {
        super(node, handle);
    }
}
