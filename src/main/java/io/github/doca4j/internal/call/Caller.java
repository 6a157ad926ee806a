package io.github.doca4j.internal.call;

import io.github.doca4j.internal.launch.Launches;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Setup;

/**
 * What calls on one context or extension start from.
 *
 * @param target the node of that context or extension
 */
public record Caller(Node target, Launches launches, RpcWorker worker) {
    /** {@return the caller of a base context that is being built} */
    public static Caller of(Setup context) {
        RpcWorker worker = new RpcWorker();
        context.onCloseRun(worker::close);
        return new Caller(context.node(), new Launches(context), worker);
    }

    public Caller extendedTo(Node extension) {
        return new Caller(extension, launches, worker);
    }
}
