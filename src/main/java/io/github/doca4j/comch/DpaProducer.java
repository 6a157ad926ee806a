package io.github.doca4j.comch;

import io.github.doca4j.Resource;
import io.github.doca4j.internal.call.PassedAs;
import io.github.doca4j.internal.own.Node;

/** The kernels' end of a {@link MessageReceiver}. It is a part of that receiver, so closing either closes both. */
@PassedAs("doca_dpa_dev_comch_producer_t")
public final class DpaProducer extends Resource {
    DpaProducer(Node node, long handle) {
        super(node, handle);
    }
}
