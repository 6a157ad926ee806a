package io.github.doca4j.internal;

import io.github.doca4j.CloseException;
import io.github.doca4j.DeviceFaultException;
import io.github.doca4j.DocaCallException;
import io.github.doca4j.DocaException;
import io.github.doca4j.DocaTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One attempt to close a node and all that depends on it. Several may run at once over the same nodes. */
public final class Teardown {
    /** Longer than the watchdog of a BlueField-3, so that a runaway kernel ends first. */
    private static final int DEFAULT_TIMEOUT_MILLIS = 15_000;

    private static final int NAMES_IN_MESSAGE = 12;

    private final Deadline deadline;
    private final Set<Node> unstoppable;
    /** The nodes to close, dependents first. */
    private final Set<Node> doomed = new LinkedHashSet<>();
    /** For each node that stands in device memory, the nodes through which work can reach it. */
    private final Map<Node, Set<Node>> routes = new HashMap<>();

    private final Set<Node> blocked = new HashSet<>();
    private final List<RuntimeException> failures = new ArrayList<>();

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
            new Teardown(deadline, Set.of()).run(root);
        }
    }

    /** Finishes a new resource, and closes it if that fails. */
    public static <T extends Owned> T closingOnFailure(T resource, Runnable finish) {
        return building(resource.node, () -> {
            finish.run();
            return resource;
        });
    }

    /** Builds on a new node, and closes that if building fails. */
    public static <T> T building(Node node, Supplier<T> build) {
        try {
            return build.get();
        } catch (RuntimeException | Error failure) {
            closeAfter(failure, node);
            throw failure;
        }
    }

    static void closeAfter(Throwable failure, Node node) {
        try {
            close(node, defaultDeadline());
        } catch (CloseException second) {
            failure.addSuppressed(second);
        }
    }

    private void run(Node root) {
        Node.GRAPH.run(() -> mark(root));
        awaitLaunches();
        doomed.forEach(node -> attempt(node, this::stopThreads));
        doomed.stream().filter(node -> node.closesFirst).forEach(node -> attempt(node, this::destroy));
        doomed.forEach(node -> attempt(node, this::destroy));
        List<String> survivors = doomed.stream()
                .filter(node -> node.state != Node.State.CLOSED)
                .map(Node::toString)
                .toList();
        if (!survivors.isEmpty()) {
            throw report(root, survivors);
        }
    }

    private void mark(Node node) {
        if (doomed.contains(node) || node.state == Node.State.CLOSED) {
            return;
        }
        if (node.state == Node.State.OPEN) {
            node.state = Node.State.CLOSING;
            node.refusal = "is closed";
        }
        node.dependents.reversed().forEach(this::mark);
        doomed.add(node);
        if (!node.namers.isEmpty()) {
            routes.put(node, markNamers(node, node, new HashSet<>()));
        }
    }

    private static Set<Node> markNamers(Node closing, Node named, Set<Node> found) {
        for (Node namer : named.namers) {
            if (found.add(namer)) {
                if (namer.isOpen()) {
                    namer.refusal = "refers to " + closing + ", which is closed";
                }
                markNamers(closing, namer, found);
            }
        }
        return found;
    }

    private Stream<Node> withRoutes(Node node) {
        return Stream.concat(Stream.of(node), routes.getOrDefault(node, Set.of()).stream());
    }

    private void awaitLaunches() {
        Map<Family, Set<Node>> byFamily = new HashMap<>();
        for (Node node : doomed) {
            Family family = node.familyOrNull();
            if (family != null) {
                withRoutes(node).forEach(byFamily.computeIfAbsent(family, _ -> new HashSet<>())::add);
            }
        }
        byFamily.forEach((family, nodes) -> {
            Set<Node> held = family.work().awaitRelease(nodes, deadline, failures::add);
            if (!held.isEmpty()) {
                doomed.stream()
                        .filter(node -> withRoutes(node).anyMatch(held::contains))
                        .forEach(blocked::add);
            }
        });
    }

    private void attempt(Node node, Consumer<Node> action) {
        if (blocked.contains(node) || node.state == Node.State.CLOSED) {
            return;
        }
        try {
            action.accept(node);
        } catch (RuntimeException failure) {
            failures.add(failure);
            blocked.add(node);
        }
    }

    private void stopThreads(Node node) {
        withRoutes(node).filter(user -> !unstoppable.contains(user)).forEach(user -> {
            Runnable stop = user.stopRunning;
            try {
                if (stop != null) {
                    holding(user.outerLock(), user, stop);
                }
            } catch (DocaCallException refused) {
                // No source says that a thread can be stopped while its completions exist, and DOCA's samples
                // destroy those first. So a thread that DOCA will not stop is closed in that order.
                Set<Node> known = new HashSet<>(unstoppable);
                known.add(user);
                new Teardown(deadline, known).run(user);
            }
        });
    }

    private void destroy(Node node) {
        if (!Node.GRAPH.get(node.dependents::isEmpty)) {
            return;
        }
        holding(
                node.outerLock(),
                node,
                () -> Node.SETUP.run(() -> node.ownLock().run(() -> {
                    if (node.state != Node.State.CLOSED) {
                        node.state = Node.State.DESTROYING;
                        runSteps(node);
                        Node.GRAPH.run(() -> unlink(node));
                    }
                })));
    }

    private void holding(CallLock lock, Node node, Runnable action) {
        // Without a moment's grace, a spent deadline would fail on any short call that happens to be in progress.
        if (!lock.tryLock(deadline) && !(failures.isEmpty() && lock.tryLock(Deadline.after(Duration.ofMillis(100))))) {
            Family family = node.familyOrNull();
            throw new DocaTimeoutException((family == null ? "A call on " + node : family.describeCall())
                    + " was still running after " + deadline + ".");
        }
        try {
            if (node.familyOrNull() != null) {
                node.family().requireNotInCall();
            }
            action.run();
        } finally {
            lock.unlock();
        }
    }

    private static void runSteps(Node node) {
        for (Node.Step step; (step = node.steps.peek()) != null; node.steps.pop()) {
            try {
                node.check(step.function(), step.call().getAsInt());
            } catch (DeviceFaultException fault) {
                if (!step.mootAfterFault()) {
                    throw fault;
                }
            }
        }
    }

    private static void unlink(Node node) {
        node.needs.forEach(needed -> needed.dependents.remove(node));
        node.needs.clear();
        node.forgetNames();
        node.stopRunning = null;
        node.state = Node.State.CLOSED;
    }

    private CloseException report(Node root, List<String> survivors) {
        String names = String.join(", ", survivors.subList(0, Math.min(survivors.size(), NAMES_IN_MESSAGE)))
                + (survivors.size() > NAMES_IN_MESSAGE
                        ? " and " + (survivors.size() - NAMES_IN_MESSAGE) + " more"
                        : "");
        RuntimeException first =
                failures.isEmpty() ? new DocaException("Another thread is closing them.") : failures.getFirst();
        CloseException exception = new CloseException(
                "Could not close %s. %s Still alive: %s. Closing can be tried again."
                        .formatted(root, first.getMessage(), names),
                survivors,
                first);
        failures.stream().skip(1).limit(NAMES_IN_MESSAGE).forEach(exception::addSuppressed);
        return exception;
    }
}
