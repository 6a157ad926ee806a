package io.github.doca4j;

import io.github.doca4j.internal.Internals;
import io.github.doca4j.internal.Node;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A sequence of launches, of any length, that the DPA runs in order without the host. Use it with {@link Launch#in};
 * each of its launches can still be awaited. Closing it waits for them.
 */
public final class LaunchChain extends Resource {
    final Links links;
    /** Guarded by the context's lock. */
    @Nullable
    Launched last;

    private LaunchChain(Node node, Links links) {
        super(node, 0);
        this.links = links;
    }

    static LaunchChain create(Dpa dpa, Calls calls) {
        return Node.create("LaunchChain", List.of(Internals.node(dpa)), node -> {
            calls.relay.requireKernel();
            return new LaunchChain(node, new Links(node, calls));
        });
    }
}
