package io.github.doca4j.internal.own;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.Set;
import java.util.function.Function;

/** Walks of the ownership graph. They take linear time and do not recurse, since users' lists can be of any length. */
final class Graphs {
    private Graphs() {}

    /** {@return the starts, and all that the edges lead to from them} */
    static Set<Node> reachable(Collection<Node> starts, Function<Node, Collection<Node>> edges) {
        Set<Node> found = new HashSet<>();
        extend(found, starts, edges);
        return found;
    }

    /** Adds the starts to the set, and all that the edges lead to from those that were not in it. */
    static void extend(Set<Node> found, Collection<Node> starts, Function<Node, Collection<Node>> edges) {
        Deque<Node> next = new ArrayDeque<>(starts);
        for (Node node; (node = next.poll()) != null; ) {
            if (found.add(node)) {
                next.addAll(edges.apply(node));
            }
        }
    }

    /** {@return the root and all that depends on it, each after its own dependents and otherwise newest first} */
    static SequencedSet<Node> dependentsFirst(Node root) {
        record Visit(Node node, Iterator<Node> dependents) {
            Visit(Node node) {
                this(node, node.dependents.reversed().iterator());
            }
        }
        SequencedSet<Node> ordered = new LinkedHashSet<>();
        Deque<Visit> path = new ArrayDeque<>(List.of(new Visit(root)));
        for (Visit visit; (visit = path.peek()) != null; ) {
            if (!visit.dependents.hasNext()) {
                ordered.add(path.pop().node);
                continue;
            }
            Node dependent = visit.dependents.next();
            if (!ordered.contains(dependent)) {
                path.push(new Visit(dependent));
            }
        }
        return ordered;
    }
}
