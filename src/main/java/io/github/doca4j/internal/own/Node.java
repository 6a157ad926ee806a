package io.github.doca4j.internal.own;

import io.github.doca4j.PeerLostException;
import io.github.doca4j.Resource;
import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.base.Locks;
import io.github.doca4j.internal.sdk.Out;
import io.github.doca4j.internal.sdk.Status;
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
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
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
 * <p>Locks are taken in this order: the context's, those of the devices, the node's own, {@link #GRAPH}.
 */
public final class Node {
    /** Guards the edges of every node, since those cross devices and scopes. Nothing blocks or calls DOCA under it. */
    static final Lock GRAPH = new ReentrantLock();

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
    private final Lock lock;
    private final boolean touchesDevices;
    final DeviceLocks devices;

    // Guarded by GRAPH.
    final List<Node> needs = new ArrayList<>(2);
    final SequencedSet<Node> dependents = new LinkedHashSet<>(0);
    /** Those of its dependents that go ahead of the others. */
    final Set<Node> closingFirst = new HashSet<>(0);

    final Set<Node> namers = new HashSet<>(0);
    List<Node> names = List.of();
    /** Whether a close has refused it to new work, and has seen all work end that could reach it. */
    boolean isQuiet;

    // Set while it is built.
    final Deque<Step> steps = new ArrayDeque<>(2);
    MemorySegment pointer = MemorySegment.NULL;

    @Nullable
    NodeGroup group;

    volatile @Nullable Runnable stopRunning;
    volatile @Nullable Consumer<Deadline> afterClose;

    /** The work that it has accepted. That work can also use its dependents. */
    volatile @Nullable InFlight work;

    /** The failures of its work, for its close to throw unless something else has. Guarded by GRAPH. */
    final List<Failure> failures = new ArrayList<>(0);

    volatile State state = State.OPEN;

    /** Why new work may not use it, or null. */
    volatile @Nullable String refusal;

    /** What its refusal goes back to, if that is the loss of a peer. It is set before the refusal. */
    volatile @Nullable PeerLostException loss;

    /** Takes over the freeing of its host memory, if it goes with a lost peer whose results may be in that memory. */
    volatile @Nullable Consumer<Runnable> heir;

    volatile boolean closesWithLastDependent;

    /** The public resource, once it is built whole. */
    volatile @Nullable Resource resource;

    /** Guarded by GRAPH. */
    private @Nullable StoredHandles storedHandles;

    private volatile boolean stopped;
    private volatile boolean exposed;
    private volatile boolean wasNamed;
    private volatile boolean shared;

    Node(NodeSpec spec) {
        kind = spec.kind;
        group = spec.group;
        lock = spec.lock;
        devices = spec.devices;
        touchesDevices = spec.touchesDevices;
    }

    /** {@return what creating or destroying it takes, in order} */
    List<Lock> setUpLocks() {
        List<Lock> locks = new ArrayList<>(4);
        locks.add(outerLock());
        if (touchesDevices) {
            locks.addAll(devices.inOrder());
        }
        locks.add(lock);
        return locks;
    }

    /** Runs calls on the node that create something or touch a device. */
    public <T> T setUp(Supplier<T> calls) {
        return holding(setUpLocks(), () -> get(calls));
    }

    /** Runs calls that touch its devices and nothing else. The caller may hold a context's lock. */
    public <T> T touchingDevices(Supplier<T> calls) {
        return holding(devices.inOrder(), calls);
    }

    private static <T> T holding(Collection<Lock> locks, Supplier<T> calls) {
        for (Lock one : locks) {
            one.lock();
        }
        try {
            return calls.get();
        } finally {
            for (Lock one : locks) {
                one.unlock();
            }
        }
    }

    void enterGraph(List<Node> needed) {
        GRAPH.lock();
        try {
            for (Node other : needed) {
                addEdgeTo(other);
            }
        } finally {
            GRAPH.unlock();
        }
    }

    private void addEdgeTo(Node needed) {
        needed.requireUsable();
        if (group != null && needed.group != null) {
            needed.requireMemberOf(group);
        }
        if (needed.dependents.add(this)) {
            needs.add(needed);
        }
    }

    void leaveGraph() {
        for (Node needed : needs) {
            needed.dependents.remove(this);
            needed.closingFirst.remove(this);
        }
        needs.clear();
        forgetNames();
        stopRunning = null;
        resource = null;
        storedHandles = null;
        state = State.CLOSED;
    }

    /** Adds a need after creation, which must not close a circle. */
    public void need(Node needed) {
        Locks.run(GRAPH, () -> {
            requireUsable();
            if (Graphs.reachable(List.of(needed), node -> node.needs).contains(this)) {
                throw new IllegalArgumentException(needed + " cannot own " + this + ", which must outlive it.");
            }
            addEdgeTo(needed);
        });
    }

    /** Says that it only stands for its dependents, and is of no use once they have all been closed. */
    public void closeWithLastDependent() {
        closesWithLastDependent = true;
    }

    /** {@return whether it was created directly on the other} */
    public boolean isOn(Node parent) {
        return Locks.get(GRAPH, () -> needs.contains(parent));
    }

    /** {@return how many open nodes need it, apart from those that it names itself} */
    public long openDependents() {
        return Locks.get(
                GRAPH,
                () -> dependents.stream()
                        .filter(dependent -> dependent.isOpen() && !names.contains(dependent))
                        .count());
    }

    /** Records what the node's device memory now refers to. */
    public void name(Collection<Node> named) {
        name(named, named);
    }

    /** Records that after a write to a part of its memory. What another part refers to may be closed already. */
    void name(Collection<Node> written, Collection<Node> named) {
        Locks.run(GRAPH, () -> {
            requireAlive();
            written.forEach(Node::requireUsable);
            Set<Node> kept = new HashSet<>(named);
            // Device code may have read an earlier name and still be using it.
            names.stream().filter(earlier -> !kept.contains(earlier)).forEach(earlier -> earlier.wasNamed = true);
            forgetNames();
            names = List.copyOf(named);
            names.forEach(other -> other.namers.add(this));
            if (state == State.OPEN) {
                refusal = refusalByNames();
                isQuiet &= refusal != null;
                if (refusal == null) {
                    loss = null;
                }
            }
        });
    }

    private @Nullable String refusalByNames() {
        for (Node other : names) {
            String reason = other.refusal;
            if (reason != null && !equals(other)) {
                return "refers to " + other + ", which " + reason;
            }
        }
        return null;
    }

    /** {@return the handles that records have put in its memory} */
    public StoredHandles storedHandles() {
        return Locks.get(GRAPH, () -> {
            requireAlive();
            if (storedHandles == null) {
                storedHandles = new StoredHandles(this);
            }
            return storedHandles;
        });
    }

    private void requireAlive() {
        if (!isAlive()) {
            throw refused("is closed");
        }
    }

    /** {@return the nodes, and all that device code can reach through them} */
    public static Set<Node> withAllNamed(Collection<Node> nodes) {
        return Locks.get(GRAPH, () -> Graphs.reachable(nodes, node -> node.names));
    }

    private void forgetNames() {
        names.forEach(other -> other.namers.remove(this));
        names = List.of();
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
            throw group == null ? Status.failure(function, code) : group.failure(function, code);
        }
    }

    /** {@return the fault of its context, if it has one} See {@link NodeGroup#fault}. */
    public @Nullable Failure fault(boolean asksDoca) {
        return group == null ? null : group.fault(asksDoca);
    }

    /** Takes the lock for a call on the node itself. That is allowed while a close still waits for work to end. */
    public void enter() {
        lock.lock();
        if (!isAlive()) {
            lock.unlock();
            throw refused("is closed");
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
            throw refused(reason);
        }
    }

    /** For waits, which go on while an ordinary close lets work end. What a lost peer owes will never come. */
    public void requireNotLost() {
        if (isLost()) {
            requireUsable();
        }
    }

    /** {@return whether it is being closed for the loss of a peer} */
    public boolean isLost() {
        return loss != null;
    }

    /** {@return why it takes no new work, as an exception} For a node that has begun to refuse work. */
    public RuntimeException refused() {
        String reason = refusal;
        return refused(reason == null ? "is closed" : reason);
    }

    /** Has its close throw the failure, unless the program has been told by then. */
    public void keepForClose(Failure failure) {
        Locks.run(GRAPH, () -> {
            // Work fails in runs with one cause, and waits report it soon after, so the last entry is the one to look
            // at.
            while (!failures.isEmpty() && failures.getLast().isReported()) {
                failures.removeLast();
            }
            if (failures.isEmpty() || !failures.getLast().isSameAs(failure)) {
                failures.add(failure);
            }
        });
    }

    /** {@return its unfinished work for a message, or an empty string} */
    public String describeWork() {
        InFlight accepted = work;
        return accepted == null ? "" : accepted.describe();
    }

    private RuntimeException refused(String reason) {
        PeerLostException cause = loss;
        String message = this + " " + reason + ".";
        return cause == null
                ? new IllegalStateException(message)
                : new PeerLostException(message + " " + cause.getMessage(), cause);
    }

    @SuppressWarnings("ReferenceEquality") // A context has no other equality, and this is on the path of each call.
    public void requireMemberOf(NodeGroup context) {
        if (group != context) {
            requireUsable();
            throw new IllegalArgumentException(this + " belongs to a context unrelated to " + context
                    + ". Contexts share no memory or events; create it on the context that uses it.");
        }
    }

    /** Records that the device will never run this node's code again. */
    public void noteStopped() {
        stopped = true;
    }

    /** For what would trigger a DPA thread. */
    public void requireNotStopped() {
        requireUsable();
        if (stopped) {
            throw new IllegalStateException(this + " is stopped. Start a new thread.");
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

    /** Records that its raw address is known, so that any device code might use it. */
    public void expose() {
        exposed = true;
    }

    public boolean isExposed() {
        return exposed;
    }

    /** {@return whether device code may be using it although no argument or struct names it} */
    public boolean mayBeUsedUnnamed() {
        return exposed || wasNamed;
    }

    /** Records that device code or a peer has been given its handle. */
    public void share() {
        if (!shared) {
            shared = true;
        }
    }

    public boolean isShared() {
        return shared;
    }

    public @Nullable NodeGroup group() {
        return group;
    }

    Lock outerLock() {
        return group == null ? lock : group.lock();
    }

    /** {@return the lock that {@link #enter} takes} */
    public Lock lock() {
        return lock;
    }

    /** {@return this node and its live dependents, each under the first of its needs} */
    public String tree() {
        record Line(Node node, int depth) {}
        List<Line> lines = new ArrayList<>();
        Locks.run(GRAPH, () -> {
            Set<Node> listed = new HashSet<>();
            Deque<Line> next = new ArrayDeque<>(List.of(new Line(this, 0)));
            for (Line line; (line = next.poll()) != null; ) {
                if (listed.add(line.node)) {
                    lines.add(line);
                    for (Node dependent : line.node.dependents.reversed()) {
                        next.push(new Line(dependent, line.depth + 1));
                    }
                }
            }
        });
        // A resource may take locks to describe itself, so that comes after GRAPH.
        StringBuilder text = new StringBuilder();
        lines.forEach(line ->
                text.repeat("  ", line.depth).append(line.node.describe()).append('\n'));
        return text.toString();
    }

    private String describe() {
        Resource built = resource;
        if (!isOpen()) {
            return this + (state == State.CLOSED ? " (closed)" : " (closing)");
        }
        return built == null ? toString() : built.toString();
    }

    @Override
    public String toString() {
        return kind + "#" + id;
    }
}
