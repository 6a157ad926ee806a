package io.github.doca4j.internal.own;

import static java.util.stream.Collectors.groupingBy;

import io.github.doca4j.Resource;
import io.github.doca4j.internal.base.Locks;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Which resources the host has written into one node's memory, and where, so that the node names exactly those. Its lock
 * comes after the node's own and before {@link Node#GRAPH}.
 */
public final class StoredHandles {
    /** A resource with its node, which a slice no longer gives out once it is closed. */
    public record Handle(Resource resource, Node node) {}

    private final Node owner;
    private final Lock lock = new ReentrantLock();
    private final NavigableMap<Long, Handle> byAddress = new TreeMap<>();
    private Map<Handle, Integer> counts = Map.of();
    private Map<Long, List<Resource>> byValue = Map.of();

    StoredHandles(Node owner) {
        this.owner = owner;
    }

    /** Replaces the handles of a range with those at the given addresses, and then has the bytes copied. */
    public void write(long start, long end, Map<Long, Handle> written, Runnable copy) {
        Locks.run(lock, () -> {
            Map<Long, Handle> overwritten = byAddress.subMap(start, end);
            if (!written.isEmpty() || !overwritten.isEmpty()) {
                replace(overwritten.values(), written.values());
                overwritten.clear();
                byAddress.putAll(written);
            }
            copy.run();
        });
    }

    /** Changes nothing if the node refuses one of the added handles. */
    private void replace(Collection<Handle> removed, Collection<Handle> added) {
        Map<Handle, Integer> next = new HashMap<>(counts);
        added.forEach(handle -> next.merge(handle, 1, Integer::sum));
        removed.forEach(handle -> next.computeIfPresent(handle, (_, count) -> count == 1 ? null : count - 1));
        owner.name(nodes(added), nodes(next.keySet()));
        counts = next;
        byValue = next.keySet().stream().map(Handle::resource).collect(groupingBy(Internals::deviceValue));
    }

    private static List<Node> nodes(Collection<Handle> handles) {
        return handles.stream().map(Handle::node).toList();
    }

    /** Has bytes copied out, and returns the resources that they can stand for, by their values on the device. */
    public Map<Long, List<Resource>> read(Runnable copy) {
        return Locks.get(lock, () -> {
            copy.run();
            return byValue;
        });
    }
}
