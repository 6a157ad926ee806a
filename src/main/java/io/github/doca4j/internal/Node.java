package io.github.doca4j.internal;

import static java.util.Objects.requireNonNull;

import io.github.doca4j.internal.log.Logs;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.function.ToIntBiFunction;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * One resource in the ownership graph. A node <em>needs</em> others, which must outlive it; {@link Teardown} closes
 * dependents first. A node may also <em>name</em> others in device memory. That sets no order, but work that can reach
 * the name is stopped before the named resource goes.
 *
 * <p>Locks are taken in this order: the family's, {@link #SETUP}, the node's own, {@link #GRAPH}.
 */
public final class Node {
    /** Guards the edges of every node. No native call is made under it. */
    static final CallLock GRAPH = new CallLock();
    /** Creating and destroying touches devices, which unrelated contexts share. */
    static final CallLock SETUP = new CallLock();

    private static final AtomicLong LAST_ID = new AtomicLong();

    /** One native call of a destruction. */
    record Step(String function, IntSupplier call, boolean mootAfterFault) {}

    enum State {
        OPEN,
        CLOSING,
        DESTROYING,
        CLOSED
    }

    private final String kind;
    private final long id = LAST_ID.incrementAndGet();
    private final @Nullable Family family;
    private final CallLock lock;

    final List<Node> needs = new ArrayList<>(2);
    final SequencedSet<Node> dependents = new LinkedHashSet<>(0);
    final Set<Node> namers = new HashSet<>(0);
    private List<Node> names = List.of();

    final Deque<Step> steps = new ArrayDeque<>(2);
    volatile State state = State.OPEN;
    /** Why new work may not use it, or null. One field, so that a call checks one thing. */
    volatile @Nullable String refusal;
    /** Its raw address is known, so any launch might use it. */
    volatile boolean exposed;

    volatile @Nullable Runnable stopRunning;
    volatile boolean closesFirst;
    private MemorySegment pointer = MemorySegment.NULL;

    private Node(String kind, @Nullable Family family, CallLock lock) {
        this.kind = kind;
        this.family = family;
        this.lock = lock;
    }

    /** Creates a node in the family, and under the outer lock, of the first of its needs. */
    public static <T> T create(String kind, List<Node> needs, Function<Node, T> build) {
        return create(kind, needs.getFirst().family, needs.getFirst().outerLock(), needs, build);
    }

    /**
     * Enters a node in the graph and then builds its native object, with all locks held. If building fails, the steps
     * registered so far undo it; should those fail too, the node stays and goes with what it needs.
     */
    public static <T> T create(
            String kind, @Nullable Family family, CallLock lock, List<Node> needs, Function<Node, T> build) {
        Node node = new Node(kind, family, lock);
        try {
            return node.setUp(() -> {
                node.linkAll(needs);
                return build.apply(node);
            });
        } catch (RuntimeException | Error failure) {
            Teardown.closeAfter(failure, node);
            throw failure;
        }
    }

    /** Runs calls that create something or touch a device. */
    public <T> T setUp(Supplier<T> calls) {
        CallLock outer = outerLock();
        outer.lock();
        SETUP.lock();
        try {
            return get(calls);
        } finally {
            SETUP.unlock();
            outer.unlock();
        }
    }

    /** Runs calls that touch devices and belong to no node. */
    public static <T> T touchingDevices(Supplier<T> calls) {
        return SETUP.get(calls);
    }

    private void linkAll(List<Node> needed) {
        GRAPH.lock();
        try {
            for (Node other : needed) {
                link(other);
            }
        } finally {
            GRAPH.unlock();
        }
    }

    private void link(Node needed) {
        needed.requireUsable();
        if (family != null && needed.family != null) {
            family.requireMember(needed);
        }
        if (needed.dependents.add(this)) {
            needs.add(needed);
        }
    }

    /** Adds a need after creation, which must not close a circle. */
    public void need(Node needed) {
        GRAPH.run(() -> {
            requireUsable();
            if (needed.reaches(this)) {
                throw new IllegalArgumentException(needed + " cannot own " + this + ", which must outlive it.");
            }
            link(needed);
        });
    }

    private boolean reaches(Node other) {
        return id == other.id || needs.stream().anyMatch(needed -> needed.reaches(other));
    }

    /** Records what the node's device memory now refers to. */
    public void name(Collection<Node> named) {
        GRAPH.run(() -> {
            named.forEach(Node::requireUsable);
            // A launch may have read an earlier name and still be using it.
            names.stream().filter(earlier -> !named.contains(earlier)).forEach(Node::expose);
            forgetNames();
            names = List.copyOf(named);
            names.forEach(other -> other.namers.add(this));
            if (state == State.OPEN) {
                refusal = null;
            }
        });
    }

    void forgetNames() {
        names.forEach(other -> other.namers.remove(this));
        names = List.of();
    }

    /** Adds a step to the destruction. Steps run last to first, and each until it has succeeded once. */
    public void onClose(String function, IntSupplier call) {
        steps.push(new Step(function, call, false));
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

    /** Has a node without dependents destroyed ahead of the others that close with it. */
    public void closeFirst() {
        closesFirst = true;
    }

    /** Adds a step that DOCA may refuse after a device fault, and that destroying the context then makes good. */
    public void onCloseUnlessFaulted(String function, IntSupplier call) {
        steps.push(new Step(function, call, true));
    }

    /** Adds a stop call. Those are optional before a destroy, so a refusal is left for the destroy to judge. */
    public void onCloseStop(String function, IntSupplier call) {
        afterClose(() -> {
            int code = call.getAsInt();
            if (code != 0) {
                Logs.library().debug("{} gave {} for {}; destroying it anyway", function, code, this);
            }
        });
    }

    /** Adds a step that releases something of Java's. */
    public void afterClose(Runnable action) {
        onClose("", () -> {
            action.run();
            return 0;
        });
    }

    /** Says how to stop the device from running this node's code, before something that it names goes. */
    public void onQuiesce(Runnable stop) {
        stopRunning = stop;
    }

    /** Creates the native object, and registers the call that destroys it. */
    public MemorySegment acquire(
            String create,
            ToIntFunction<MemorySegment> creator,
            String destroy,
            ToIntFunction<MemorySegment> destroyer) {
        return adopt(MemorySegment.ofAddress(out(create, creator)), destroy, destroyer);
    }

    public MemorySegment adopt(MemorySegment created, String destroy, ToIntFunction<MemorySegment> destroyer) {
        onClose(destroy, () -> destroyer.applyAsInt(created));
        pointer = created;
        return created;
    }

    /** {@return the native object that was acquired last} */
    public MemorySegment pointer() {
        return pointer;
    }

    public long out(String function, ToIntFunction<MemorySegment> call) {
        return Out.value(function, call, this::check);
    }

    /** Calls a getter of the native object. */
    public long query(String function, ToIntBiFunction<MemorySegment, MemorySegment> getter) {
        return get(() -> out(function, out -> getter.applyAsInt(pointer, out)));
    }

    /** Like {@link Status#check}, but it recognises a device fault. */
    public void check(String function, int code) {
        if (code != 0) {
            throw family == null ? Status.failure(function, code) : family.failure(function, code);
        }
    }

    /** Takes the lock for a call on the node itself. That is allowed while a close still waits for work to end. */
    public void enter() {
        lock.lock();
        if (!isAlive()) {
            lock.unlock();
            throw new IllegalStateException(this + " is closed.");
        }
    }

    public void exit() {
        lock.unlock();
    }

    public <T> T get(Supplier<T> call) {
        enter();
        try {
            return call.get();
        } finally {
            exit();
        }
    }

    public void run(Runnable call) {
        enter();
        try {
            call.run();
        } finally {
            exit();
        }
    }

    /** For what outlasts the call: new work, or a new dependent. */
    public void requireUsable() {
        String reason = refusal;
        if (reason != null) {
            throw new IllegalStateException(this + " " + reason + ".");
        }
    }

    public boolean isOpen() {
        return state == State.OPEN;
    }

    /** Whether its native object is whole, even if closing has begun. */
    public boolean isAlive() {
        State now = state;
        return now == State.OPEN || now == State.CLOSING;
    }

    public void expose() {
        exposed = true;
    }

    public boolean isExposed() {
        return exposed;
    }

    public Family family() {
        return requireNonNull(family);
    }

    @Nullable
    Family familyOrNull() {
        return family;
    }

    CallLock outerLock() {
        return family == null ? lock : family.lock;
    }

    CallLock ownLock() {
        return lock;
    }

    /** {@return this node and its live dependents, each under the first of its needs} */
    public String tree() {
        StringBuilder text = new StringBuilder();
        GRAPH.run(() -> print(text, 0, new HashSet<>()));
        return text.toString();
    }

    private void print(StringBuilder text, int depth, Set<Node> printed) {
        text.append("  ".repeat(depth))
                .append(this)
                .append(isOpen() ? "" : state == State.CLOSED ? " (closed)" : " (closing)")
                .append('\n');
        printed.add(this);
        for (Node dependent : dependents) {
            if (!printed.contains(dependent)) {
                dependent.print(text, depth + 1, printed);
            }
        }
    }

    @Override
    public String toString() {
        return kind + "#" + id;
    }
}
