package io.github.doca4j.internal.context;

import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Owned;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * The arguments of one RPC or launch, checked and converted: the words that DOCA gets, and the nodes that must stay alive
 * for it. They are filled in before any lock is taken, since reading a record runs users' code.
 */
public class Arguments {
    /** A method handle has 255 slots, a long takes two, and the linker adds some of its own. */
    public static final int MAX_WORDS = 96;

    private final Context context;

    /** The base context or the extension on which the call is made. */
    private final Node target;

    private final long[] words;
    private final List<Node> nodes = new ArrayList<>(2);

    public Arguments(Node target, int words) {
        context = Context.of(target);
        this.target = target;
        this.words = new long[words];
    }

    public Context context() {
        return context;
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
    public long admit(Owned resource) {
        long value = context.admit(resource);
        nodes.add(Internals.node(resource));
        return value;
    }

    /** Checks, under the lock with which a close looks for this kind of call, that none has begun. */
    public void requireUsable() {
        target.requireUsable();
        context.faults().requireHealthy();
        for (Node node : nodes) {
            node.requireUsable();
        }
    }

    public List<Node> nodes() {
        return nodes;
    }
}
