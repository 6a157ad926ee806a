package io.github.doca4j.internal.own;

import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.base.Locks;
import io.github.doca4j.internal.base.Logs;
import io.github.doca4j.internal.sdk.HostLog;
import java.lang.foreign.MemorySegment;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.function.ToIntFunction;

/** A node while it is being built. Only this can acquire native objects for it and add steps to its destruction. */
public final class Setup {
    private final Node node;

    Setup(Node node) {
        this.node = node;
    }

    /** Builds a node with the defaults of {@link NodeSpec}. */
    public static <T> T create(String kind, List<Node> needs, Function<Setup, T> build) {
        return new NodeSpec(kind, needs).create(build);
    }

    public Node node() {
        return node;
    }

    /** Makes it the first node of a context, whose lock it was given. */
    public void startGroup(NodeGroup context) {
        node.group = context;
    }

    /** Creates a native object, and registers the call that destroys it. */
    public MemorySegment acquire(
            String create,
            ToIntFunction<MemorySegment> creator,
            String destroy,
            ToIntFunction<MemorySegment> destroyer) {
        return adopt(MemorySegment.ofAddress(out(create, creator)), destroy, destroyer);
    }

    public MemorySegment adopt(MemorySegment created, String destroy, ToIntFunction<MemorySegment> destroyer) {
        onClose(destroy, () -> destroyer.applyAsInt(created));
        node.pointer = created;
        return created;
    }

    /** {@return the native object that was acquired last} */
    public MemorySegment pointer() {
        return node.pointer();
    }

    public void check(String function, int code) {
        node.check(function, code);
    }

    public long out(String function, ToIntFunction<MemorySegment> call) {
        return node.out(function, call);
    }

    /** Adds a step to the destruction. Steps run last to first, and each until it has succeeded once. */
    public void onClose(String function, IntSupplier call) {
        node.steps.push(new Node.Step(function, call, false));
    }

    /** Adds a step that destroys and removes, from the top, whatever the stack holds by then. */
    public void onCloseEach(String function, Deque<MemorySegment> objects, ToIntFunction<MemorySegment> destroyer) {
        onClose(function, () -> {
            for (; !objects.isEmpty(); objects.pop()) {
                int code = destroyer.applyAsInt(objects.getFirst());
                if (code != 0) {
                    return code;
                }
            }
            return 0;
        });
    }

    /** Adds a step that is left out after a device fault: DOCA would refuse it, and destroying the context does its work. */
    public void onCloseUnlessFaulted(String function, IntSupplier call) {
        node.steps.push(new Node.Step(function, call, true));
    }

    /** Adds a stop call. Those are optional before a destroy, so a refusal is left for the destroy to judge. */
    public void onCloseStop(String function, IntSupplier call) {
        onCloseUnlessFaulted(function, () -> {
            int code = call.getAsInt();
            if (code != 0) {
                HostLog.report(
                        () -> Logs.library().debug("{} gave {} for {}; destroying it anyway", function, code, node));
            }
            return 0;
        });
    }

    /** Adds a step that releases something of Java's. */
    public void onCloseRun(Runnable action) {
        onClose("", () -> {
            action.run();
            return 0;
        });
    }

    /** Gives the close that destroys the node something to do at its end, when it holds no lock any more. */
    public void afterClose(Consumer<Deadline> action) {
        Consumer<Deadline> earlier = node.afterClose;
        node.afterClose = earlier == null ? action : action.andThen(earlier);
    }

    /** Has every close of the node, or of a dependent, ask for the work that is in its way. */
    public void accepts(InFlight work) {
        node.work = work;
    }

    /** Says how to stop the device from running this node's code, before something that it names goes. */
    public void onQuiesce(Runnable stop) {
        node.stopRunning = stop;
    }

    /**
     * Once it has begun to close, it must be destroyed ahead of the other dependents of its first need, although they do not
     * need each other. It may have no dependents itself.
     */
    public void closeAheadOfSiblings() {
        Locks.run(Node.GRAPH, () -> node.needs.getFirst().closingFirst.add(node));
    }
}
