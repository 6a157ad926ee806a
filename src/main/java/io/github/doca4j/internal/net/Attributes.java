package io.github.doca4j.internal.net;

import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.internal.own.Teardown;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.ToIntFunction;

/** One of DOCA's attribute objects, which lives for the length of a call. */
public final class Attributes implements AutoCloseable {
    private final Node node;

    public Attributes(
            Node owner, String type, ToIntFunction<MemorySegment> create, ToIntFunction<MemorySegment> destroy) {
        this(owner, type + "_create", create, type + "_destroy", destroy);
    }

    /** It is a node under its owner, so that it is not lost if DOCA refuses to destroy it. */
    Attributes(
            Node owner,
            String create,
            ToIntFunction<MemorySegment> creator,
            String destroy,
            ToIntFunction<MemorySegment> destroyer) {
        node = Setup.create("Attributes", List.of(owner), created -> {
            created.acquire(create, creator, destroy, destroyer);
            return created.node();
        });
    }

    public MemorySegment pointer() {
        return node.pointer();
    }

    @Override
    public void close() {
        Teardown.close(node, Teardown.defaultDeadline());
    }
}
