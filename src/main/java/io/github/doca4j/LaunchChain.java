package io.github.doca4j;

import io.github.doca4j.internal.launch.Chain;
import io.github.doca4j.internal.launch.Launches;
import io.github.doca4j.internal.own.Setup;

/**
 * A sequence of launches, of any length, that the DPA runs in order without the host. Use it with {@link Launch#in};
 * each of its launches can still be awaited. Closing it waits for them. If DOCA refuses a launch that the chain has
 * accepted, the rest of the chain fails with it, and the chain takes no more.
 */
public final class LaunchChain extends Resource {
    final Chain chain;

    LaunchChain(Setup setup, Launches launches) {
        super(setup.node(), 0);
        chain = new Chain(setup, launches);
    }
}
