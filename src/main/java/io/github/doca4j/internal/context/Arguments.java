package io.github.doca4j.internal.context;

import io.github.doca4j.Resource;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The arguments of one RPC or launch, checked and converted: the words that DOCA gets, and the nodes that must stay alive
 * for it. They are filled in before any lock is taken, since reading a record runs users' code.
 */
public class Arguments {
    /** A method handle has 255 slots, a long takes two, and the linker adds some of its own. */
    public static final int MAX_WORDS = 96;

    /** A list that costs the usual call, which has one resource or none, less than a collection would. */
    private record Held(Node node, @Nullable Held earlier) {}

    /** The base context or the extension on which the call is made. */
    private final Node target;

    private final long[] words;
    private @Nullable Held held;

    public Arguments(Node target, int words) {

        this.target = target;
        this.words = new long[words];
    }

    public Context context() {
        return Context.of(target);
    }

    public void set(int word, long value) {
        words[word] = value;
    }

    public long[] words() {
        return words;
    }

    /** {@return the words from the given one on, where a struct lies} */
    public MemorySegment struct(int word) {
        return MemorySegment.ofArray(words).asSlice((long) word * Long.BYTES);
    }

    /** Checks a resource and keeps its node. Returns what the kernel gets. */
    public long admit(Resource resource) {
        long value = context().admit(resource);
        held = new Held(Internals.node(resource), held);
        return value;
    }

    /** Checks, under the lock with which a close looks for this kind of call, that none has begun. */
    public void requireUsable() {
        target.requireUsable();
        context().faults().requireHealthy();
        for (Held next = held; next != null; next = next.earlier) {
            next.node.requireUsable();
        }
    }

    /** {@return a new list of the nodes} */
    public List<Node> nodes() {
        List<Node> nodes = new ArrayList<>(2);
        for (Held next = held; next != null; next = next.earlier) {
            nodes.add(next.node);
        }
        return nodes;
    }
}
