package io.github.doca4j.internal.own;

import io.github.doca4j.CloseException;
import io.github.doca4j.DocaCallException;
import io.github.doca4j.DocaException;
import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.PeerLostException;
import io.github.doca4j.Resource;
import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.base.Locks;
import io.github.doca4j.internal.base.Settings;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** One attempt to close a node and all that depends on it. Several may run at once over the same nodes. */
public final class Teardown {
    /** Longer than the watchdog of a BlueField-3, so that a runaway kernel ends first. */
    private static final int DEFAULT_TIMEOUT_MILLIS = 15_000;

    private static final int NAMES_IN_MESSAGE = 12;

    /** How many closes are in progress, on any thread. */
    private static final AtomicInteger RUNNING = new AtomicInteger();

    private final Deadline deadline;

    /** DPA threads that DOCA has refused to stop, and that are therefore being closed. */
    private final Set<Node> unstoppable;

    /** The nodes to close, dependents first. */
    private final Set<Node> doomed = new LinkedHashSet<>();

    /** Those, and all nodes through which work can reach them, each with what it named when the close began. */
    private final Map<Node, List<Node>> routes = new LinkedHashMap<>();

    /** What must stay, since work can still reach it or DOCA has refused to destroy it. */
    private final Set<Node> blocked = new HashSet<>();

    /** Why nodes have had to stay. */
    private final List<RuntimeException> failures = new ArrayList<>();

    /** Why work has been lost. */
    private final List<RuntimeException> losses = new ArrayList<>();

    private final List<Consumer<Deadline>> afterwards = new ArrayList<>();

    private Teardown(Deadline deadline, Set<Node> unstoppable) {
        this.unstoppable = unstoppable;
        this.deadline = deadline;
    }

    public static Deadline defaultDeadline() {
        return Deadline.after(
                Duration.ofMillis(Settings.milliseconds(Settings.CLOSE_TIMEOUT).orElse(DEFAULT_TIMEOUT_MILLIS)));
    }

    public static void close(Node root, Deadline deadline) {
        if (root.state != Node.State.CLOSED) {
            RUNNING.incrementAndGet();
            try {
                new Teardown(deadline, Set.of()).run(root);
            } finally {
                RUNNING.decrementAndGet();
            }
        }
    }

    /** Closes all that depends on a node which has begun to close, and leaves that node for a later close. */
    public static void closeDependents(Node root, Deadline deadline) {
        Teardown teardown = new Teardown(deadline, Set.of());
        Locks.run(Node.GRAPH, () -> teardown.mark(root));
        teardown.doomed.remove(root);
        teardown.closeMarked(root);
    }

    /**
     * Begins to close a node for the loss of a peer, and waits for nothing. From now on, using it or what goes with it
     * throws that cause. {@link #close} does the rest.
     *
     * @param heir gets an action that frees the host memory of each such node, and must run it in the end
     * @return false if it was being closed already
     */
    public static boolean beginForLoss(Node root, PeerLostException cause, Consumer<Runnable> heir) {
        return Locks.get(Node.GRAPH, () -> {
            if (!root.isOpen()) {
                return false;
            }
            Set<Node> doomed = Graphs.dependentsFirst(root);
            for (Node node : Graphs.reachable(doomed, named -> named.namers)) {
                if (node.refusal == null) {
                    node.loss = cause;
                }
            }
            doomed.stream().filter(Node::isOpen).forEach(node -> node.heir = heir);
            new Teardown(Deadline.never(), Set.of()).mark(root);
            return true;
        });
    }

    /** Finishes a new resource, and closes it if that fails. */
    public static <T extends Resource> T closingOnFailure(T resource, Runnable finish) {
        return building(Internals.node(resource), () -> {
            finish.run();
            return resource;
        });
    }

    /** Builds on a new node, and closes that if building fails. */
    public static <T> T building(Node node, Supplier<T> build) {
        try {
            return build.get();
        } catch (RuntimeException | Error failure) {
            try {
                close(node, defaultDeadline());
            } catch (CloseException second) {
                failure.addSuppressed(second);
            }
            throw failure;
        }
    }

    /**
     * For the end of the process: waits for the work below an open node, and tells of what is left or has failed unseen.
     * It refuses and destroys nothing.
     */
    public static void drain(Node root, Deadline deadline, Consumer<RuntimeException> problems) {
        for (Node node : Locks.get(Node.GRAPH, () -> Graphs.dependentsFirst(root))) {
            InFlight work = node.work;
            // A close reports its own work, whether it has failed earlier or a shutdown hook begins it meanwhile.
            InFlight.Rest rest = work != null && node.isOpen() ? work.drain(deadline) : null;
            if (rest != null && node.isOpen()) {
                problems.accept(rest.reason());
            }
            Locks.get(Node.GRAPH, () -> unreported(node)).forEach(failure -> problems.accept(failure.exception()));
        }
    }

    /** For the end of the process, which would otherwise cut short the closes that other threads are making. */
    public static void awaitCloses(Deadline deadline, Consumer<RuntimeException> problems) {
        while (RUNNING.get() > 0) {
            if (!deadline.pause()) {
                problems.accept(new DocaTimeoutException("A close was still waiting for work after " + deadline + "."));
                return;
            }
        }
    }

    /** The loss of a peer is reported as that loss, and not again for each piece of work that it has ended. */
    private static List<Failure> unreported(Node node) {
        return node.failures.isEmpty() || node.isLost()
                ? List.of()
                : node.failures.stream()
                        .filter(failure -> !failure.isReported())
                        .toList();
    }

    private void run(Node root) {
        Locks.run(Node.GRAPH, () -> mark(root));
        closeMarked(root);
    }

    private void closeMarked(Node root) {
        Locks.get(Node.GRAPH, this::routesByWork).forEach(this::finish);
        routes.keySet().forEach(this::stopThread);
        Locks.run(Node.GRAPH, this::noteQuietRoutes);
        doomed.forEach(this::destroy);
        afterwards.forEach(action -> action.accept(deadline));
        Locks.run(Node.GRAPH, this::claimFailures);
        List<String> survivors = doomed.stream()
                .filter(node -> node.state != Node.State.CLOSED)
                .map(Node::toString)
                .toList();
        if (!survivors.isEmpty()) {
            throw reportSurvivors(root, survivors);
        }
        if (!losses.isEmpty()) {
            throw report(
                    "%s is closed, but its work has failed. %s"
                            .formatted(root, losses.getFirst().getMessage()),
                    survivors,
                    losses);
        }
    }

    private void claimFailures() {
        for (Node node : doomed) {
            for (Failure failure : unreported(node)) {
                if (failure.claim()) {
                    losses.add(failure.exception());
                }
            }
        }
    }

    /** Refuses new work on the nodes to close, and on their routes. */
    private void mark(Node root) {
        doomed.addAll(Graphs.dependentsFirst(root));
        for (Node node : doomed) {
            if (node.isOpen()) {
                node.state = Node.State.CLOSING;
                node.refusal = "is closed";
            }
            routes.put(node, node.names);
        }
        for (Node node : doomed) {
            if (!node.namers.isEmpty()) {
                markRoutesTo(node);
            }
        }
    }

    /** It stops at quiet nodes, so that closing a linked list item by item does not walk the list each time. */
    private void markRoutesTo(Node closing) {
        Deque<Node> next = new ArrayDeque<>(closing.namers);
        for (Node namer; (namer = next.poll()) != null; ) {
            if (!namer.isQuiet && routes.putIfAbsent(namer, namer.names) == null) {
                if (namer.isOpen()) {
                    namer.refusal = "refers to " + closing + ", which is closed";
                }
                next.addAll(namer.namers);
            }
        }
    }

    @SuppressWarnings("ReferenceEquality") // Each write of a struct gives it a new list of names.
    private void noteQuietRoutes() {
        routes.forEach((node, names) -> node.isQuiet |= node.names == names && !blocked.contains(node));
    }

    /** Keeps the nodes, and all that can be reached through them. */
    private void block(Collection<Node> inUse) {
        Graphs.extend(blocked, inUse, node -> routes.getOrDefault(node, List.of()));
    }

    /** {@return the routes that each node's work can use: that node, and all that was created on it} */
    private Map<InFlight, Set<Node>> routesByWork() {
        Map<InFlight, Set<Node>> byWork = new LinkedHashMap<>();
        for (Node route : routes.keySet()) {
            for (Node node = route; node != null; node = node.needs.isEmpty() ? null : node.needs.getFirst()) {
                InFlight work = node.work;
                if (work != null) {
                    byWork.computeIfAbsent(work, _ -> new HashSet<>()).add(route);
                }
            }
        }
        return byWork;
    }

    private void finish(InFlight work, Set<Node> nodes) {
        InFlight.Rest rest = work.finish(nodes, deadline);
        if (rest != null) {
            (rest.inUse().isEmpty() ? losses : failures).add(rest.reason());
            block(rest.inUse());
        }
    }

    /** A thread is stopped only if something that it can reach is going to be destroyed. */
    private void stopThread(Node node) {
        Runnable stop = node.stopRunning;
        if (stop == null || unstoppable.contains(node)) {
            return;
        }
        try {
            if (!blocked.isEmpty() && !reachesSomethingToDestroy(node)) {
                block(List.of(node));
            } else if (!tryStop(node, stop)) {
                // No source says that a thread can be stopped while its completions exist, and DOCA's samples
                // destroy those first. So a thread that DOCA will not stop is closed in that order.
                Set<Node> known = new HashSet<>(unstoppable);
                known.add(node);
                new Teardown(deadline, known).run(node);
            }
        } catch (RuntimeException failure) {
            failures.add(failure);
            block(List.of(node));
        }
    }

    private boolean reachesSomethingToDestroy(Node thread) {
        return Graphs.reachable(List.of(thread), node -> routes.getOrDefault(node, List.of())).stream()
                .anyMatch(node -> doomed.contains(node) && !blocked.contains(node));
    }

    private boolean tryStop(Node node, Runnable stop) {
        try {
            holding(List.of(node.outerLock()), node, stop);
            return true;
        } catch (DocaCallException refused) {
            return false;
        }
    }

    private void destroy(Node node) {
        if (blocked.contains(node) || node.state == Node.State.CLOSED) {
            return;
        }
        List<Node> ahead = Locks.get(Node.GRAPH, () -> siblingsAhead(node));
        ahead.forEach(this::destroy);
        try {
            if (ahead.stream().allMatch(sibling -> sibling.state == Node.State.CLOSED)
                    && Locks.get(Node.GRAPH, node.dependents::isEmpty)) {
                holding(node.setUpLocks(), node, () -> runSteps(node));
            }
        } catch (RuntimeException failure) {
            failures.add(failure);
            blocked.add(node);
        }
    }

    /** {@return the siblings that have begun to close and must go first} */
    private static List<Node> siblingsAhead(Node node) {
        Set<Node> first = node.needs.isEmpty() ? Set.of() : node.needs.getFirst().closingFirst;
        return first.isEmpty() || first.contains(node)
                ? List.of()
                : first.stream().filter(sibling -> !sibling.isOpen()).toList();
    }

    private void holding(List<Lock> locks, Node node, Runnable action) {
        int held = 0;
        try {
            for (; held < locks.size(); held++) {
                if (!deadline.lock(locks.get(held))) {
                    throw new DocaTimeoutException(
                            describeHolder(locks.get(held), node) + " was still running after " + deadline + ".");
                }
            }
            action.run();
        } finally {
            locks.subList(0, held).forEach(Lock::unlock);
        }
    }

    private static String describeHolder(Lock lock, Node node) {
        NodeGroup context = node.group();
        if (context != null && lock.equals(context.lock())) {
            return context.describeCall();
        }
        return lock.equals(node.lock()) ? "A call on " + node : "Another thread's call on " + node.devices;
    }

    private void runSteps(Node node) {
        if (node.state == Node.State.CLOSED) {
            return;
        }
        NodeGroup context = node.group();
        if (context != null) {
            context.requireDestroyable(node);
        }
        node.state = Node.State.DESTROYING;
        for (Node.Step step; (step = node.steps.peek()) != null; node.steps.pop()) {

            if (step.mootAfterFault() && node.fault(false) != null) {
                continue;
            }
            int code = step.call().getAsInt();
            if (code != 0 && !(step.mootAfterFault() && node.fault(true) != null)) {
                node.check(step.function(), code);
            }
        }
        Locks.run(Node.GRAPH, () -> {
            for (Node needed : node.needs) {
                if (needed.closesWithLastDependent && needed.isOpen() && needed.dependents.size() == 1) {
                    afterwards.add(rest -> close(needed, rest));
                }
            }
            node.leaveGraph();
        });
        Consumer<Deadline> last = node.afterClose;
        if (last != null) {
            afterwards.add(last);
        }
    }

    private CloseException reportSurvivors(Node root, List<String> survivors) {
        String names = String.join(", ", survivors.subList(0, Math.min(survivors.size(), NAMES_IN_MESSAGE)))
                + (survivors.size() > NAMES_IN_MESSAGE
                        ? " and " + (survivors.size() - NAMES_IN_MESSAGE) + " more"
                        : "");
        if (failures.isEmpty()) {
            failures.add(new DocaException("Another thread is closing them."));
        }
        failures.addAll(losses);
        return report(
                "Could not close %s. %s Still alive: %s. Closing can be tried again."
                        .formatted(root, failures.getFirst().getMessage(), names),
                survivors,
                failures);
    }

    private static CloseException report(String message, List<String> survivors, List<RuntimeException> reasons) {
        CloseException exception = new CloseException(message, survivors, reasons.getFirst());
        reasons.stream().skip(1).limit(NAMES_IN_MESSAGE).forEach(exception::addSuppressed);
        return exception;
    }
}
