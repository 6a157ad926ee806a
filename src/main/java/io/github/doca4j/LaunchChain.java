package io.github.doca4j;

import io.github.doca4j.internal.context.Chain;
import io.github.doca4j.internal.own.Setup;

/**
 * A sequence of launches, of any length, that the DPA runs in order without the host. Use it with {@link Launch#in};
 * each of its launches can still be awaited. Closing it waits for them.
 */
public final class LaunchChain extends Resource {
    final Chain chain;

    LaunchChain(Setup setup) {
        super(setup.node(), 0);
        chain = new Chain(setup);
    }
}
