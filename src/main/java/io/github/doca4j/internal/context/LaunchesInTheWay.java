package io.github.doca4j.internal.context;

import io.github.doca4j.DeviceFaultException;
import io.github.doca4j.DocaException;
import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.base.Logs;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.sdk.HostLog;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One close's wait for the launches that can use what it is going to destroy. */
final class LaunchesInTheWay {
    private final Context context;
    private final Launches launches;
    private final Set<Node> nodes;

    /** Null until the lock of the launches has been had once. */
    private @Nullable List<Submission> pending;

    LaunchesInTheWay(Context context, Set<Node> nodes) {
        this.context = context;
        this.nodes = nodes;
        launches = context.launches();
    }

    /** {@return the nodes that are still in use at the deadline} */
    Set<Node> await(Deadline deadline, Consumer<RuntimeException> problems) {
        if (isClosingContext()) {
            // Knowing of a fault saves the calls that DOCA would refuse, and log as errors.
            context.faults().poll();
        }
        try {
            do {
                launches.watcher.reportFailure();
                if (areOver(deadline) || context.faults().poll()) {
                    return Set.of();
                }
            } while (deadline.pause());
            problems.accept(timeout(deadline));
        } catch (DeviceFaultException nothingRunsAnyMore) {
            return Set.of();
        } catch (DocaException e) {
            problems.accept(e);
        }
        return pending == null
                ? nodes
                : Stream.concat(
                                nodes.stream().filter(this::isOpenToAllLaunches),
                                pending.stream().flatMap(launch -> launch.held.stream()))
                        .collect(Collectors.toSet());
    }

    private boolean isOpenToAllLaunches(Node node) {
        return node.isExposed() || node.equals(context.base());
    }

    private boolean areOver(Deadline deadline) {
        if (!deadline.lock(launches.lock)) {
            return false;
        }
        try {
            if (pending == null) {
                pending = launches.pending();
                if (!pending.isEmpty() && nodes.stream().noneMatch(this::isOpenToAllLaunches)) {
                    pending.removeIf(launch -> launch.held.stream().noneMatch(nodes::contains));
                }
            }
            pending.removeIf(launches::poll);
            if (!pending.isEmpty() && isClosingContext() && canNeverEnd(pending)) {
                abandon(pending);
            }
            return pending.isEmpty();
        } finally {
            launches.lock.unlock();
        }
    }

    private boolean isClosingContext() {
        return nodes.contains(context.base()) && !context.base().isOpen();
    }

    /**
     * A closing context takes no new launch, so only device code that has a gate on the DPA already can open it. And the
     * watchdog ends a kernel that runs, so launches that outlast the watchdog are waiting.
     */
    private boolean canNeverEnd(List<Submission> stuck) {
        Duration stalled = launches.stalledWhileClosing();
        List<LaunchPlan.Gate> gates = stuck.stream()
                .map(launch -> launch.gate)
                .filter(Objects::nonNull)
                .toList();
        if (gates.isEmpty() || gates.stream().anyMatch(LaunchPlan.Gate::hostCanOpen)) {
            return false;
        }
        Duration watchdog = context.maxKernelRunTime();
        return (gates.size() == stuck.size() && gates.stream().allMatch(LaunchPlan.Gate::canNeverOpen))
                || (watchdog.isPositive() && stalled.compareTo(watchdog) > 0);
    }

    private void abandon(List<Submission> stuck) {
        String message = "Closing " + context + " gave up launches that wait for an event which nothing sets: "
                + String.join(", ", Launches.describe(stuck)) + ".";
        launches.abandon(new DocaException(message));
        HostLog.report(() -> Logs.warn(message));
        stuck.clear();
    }

    private DocaTimeoutException timeout(Deadline deadline) {
        if (pending == null) {
            return new DocaTimeoutException("A launch on " + context + " was still being made after " + deadline + ".");
        }
        List<LaunchPlan.Gate> gates = pending.stream()
                .map(launch -> launch.gate)
                .filter(Objects::nonNull)
                .toList();
        String advice = gates.isEmpty()
                ? "Check what they wait for."
                : gates.stream()
                        .filter(LaunchPlan.Gate::hostCanOpen)
                        .findFirst()
                        .map(gate -> "Check what they wait for; " + gate.node() + " can still be set.")
                        .orElse("Check what they wait for. Closing " + context
                                + " gives them up once none has ended for the longest time that a kernel may run.");
        return new DocaTimeoutException("After %s these launches had not ended: %s. %s"
                .formatted(deadline, String.join(", ", Launches.describe(pending)), advice));
    }
}
