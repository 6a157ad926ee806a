package io.github.doca4j.internal.launch;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.github.doca4j.DocaCallException;
import io.github.doca4j.DocaException;
import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.base.Locks;
import io.github.doca4j.internal.base.Settings;
import io.github.doca4j.internal.base.Span;
import io.github.doca4j.internal.context.Arguments;
import io.github.doca4j.internal.context.Context;
import io.github.doca4j.internal.own.Failure;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.internal.work.Source;
import io.github.doca4j.internal.work.Wait;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The launches of a context that have not ended.
 *
 * <p>Each launch that DOCA has keeps hardware threads to itself, even while it waits, and DOCA does not check for room. So
 * DOCA gets only so many threads at once. Later launches wait on the host, in order, and so do those that find the context
 * busy with another call. The poller submits them.
 *
 * <p>Its lock is taken after the context's, and unlike that one, no RPC holds it.
 */
public final class Launches extends Source<Submission> {
    /** The fewest that a user has reported a BlueField-3 to run. */
    private static final int DEFAULT_THREADS = 128;

    private static final int MAX_PENDING = 16_384;
    private static final Duration WAIT_FOR_ROOM = Duration.ofSeconds(30);

    /** Long enough for most calls that are no RPC, so that a launch seldom needs the poller. */
    private static final long WAIT_FOR_CONTEXT_NANOS = 1_000_000;

    final Context context;
    private final OwnEvents events;
    private final Submitter submitter;
    private final Gates gates;
    private final int maxThreads;

    private final Deque<Submission> onHost = new ArrayDeque<>();

    /** Launches mostly end in order, so one that has ended is found near the front. */
    private final Deque<Submission> onDevice = new ArrayDeque<>();

    /** Those on the device whose relay DOCA has refused. */
    private final Set<Submission> unrelayed = new LinkedHashSet<>();

    private int threadsOnDevice;

    /** How many were left on the device when all were last polled. */
    private int leftAfterPolling;

    /** Whether a launch waits on the host only because another call had the context. */
    private volatile boolean hasMissedContext;

    public Launches(Setup setup) {
        super(setup, new ReentrantLock(true), "launches");
        context = Context.of(node);
        events = new OwnEvents(context);
        submitter = new Submitter(context, events);
        gates = new Gates(context);
        maxThreads = Settings.number(Settings.LAUNCH_THREADS, 1, "threads").orElse(DEFAULT_THREADS);
        setup.onClose("doca_sync_event_destroy", () -> Locks.get(lock, events::destroyAll));
    }

    /** {@return the order of a chain that is being built, which ends with that chain} */
    Sequence newSequence(Setup chain) {
        submitter.requireRelay();
        Sequence sequence = new Sequence(events);
        chain.onCloseRun(() -> Locks.run(lock, () -> {
            sequence.release();
            events.destroyUnused();
        }));
        return sequence;
    }

    /** Checks a launch, and gives it to DOCA or else keeps it for later. It waits neither for the kernel nor for an RPC. */
    public Submission launch(Kernel kernel, LaunchPlan plan, Arguments arguments) {
        requireThreads(plan.threads());
        awaitRoom();
        Span span = Span.ofLaunch(kernel.name(), context, plan.threads());
        boolean accepted = false;
        boolean hasContext = tryLockContext();
        lock.lock();
        try {
            if (hasContext) {
                submitMissed();
            }
            Submission launch = admit(kernel, plan, arguments);
            if (hasContext && onHost.isEmpty() && hasRoomFor(launch)) {
                submitNow(launch, arguments);
            } else {
                keepOnHost(launch, arguments, hasContext);
            }
            accepted = true;
            return launch;
        } finally {
            lock.unlock();
            if (hasContext) {
                context.lock().unlock();
            }
            Span.end(span, accepted);
        }
    }

    private boolean tryLockContext() {
        try {
            return context.lock().tryLock()
                    || (!hasMissedContext && context.lock().tryLock(WAIT_FOR_CONTEXT_NANOS, TimeUnit.NANOSECONDS));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    /**
     * Submits the launches that found the context busy. An RPC calls this first, since it may wait for a launch that was
     * made before it. The caller holds the context's lock.
     */
    public void submitMissed() {
        if (hasMissedContext) {
            Locks.run(lock, this::submitBacklog);
        }
    }

    private void requireThreads(int threads) {
        if (threads > context.maxThreadsPerLaunch()) {
            throw new IllegalArgumentException(
                    "This device runs at most %s threads in a launch, not %s. Let each thread do more."
                            .formatted(context.maxThreadsPerLaunch(), threads));
        }
    }

    /** The first look takes no lock. If it is out of date, a launch waits for the lock or exceeds the limit by one. */
    private void awaitRoom() {
        if (count() >= MAX_PENDING
                && !Wait.forCondition(
                        node,
                        lock,
                        () -> count() < MAX_PENDING || advance(),
                        Deadline.after(WAIT_FOR_ROOM),
                        "room for another launch")) {
            throw new DocaTimeoutException(
                    "%s launches are in flight, and none ended within %s s. Await some before submitting more, and check what they wait for."
                            .formatted(MAX_PENDING, WAIT_FOR_ROOM.toSeconds()));
        }
    }

    /** Checks all that the launch uses. A close that begins later finds it, since that takes the lock too. */
    private Submission admit(Kernel kernel, LaunchPlan plan, Arguments arguments) {
        if (plan.relays() > 0) {
            submitter.requireRelay();
        }
        if (plan.signal() != null) {
            var _ = arguments.admit(plan.signal().event());
        }
        arguments.requireUsable();
        List<Node> held = arguments.nodes();
        LaunchPlan.Gate gate = plan.gate();
        if (gate != null) {
            held.add(requireOwn(gate.node()));
        }
        Chain chain = plan.chain();
        if (chain != null) {
            held.add(requireOwn(chain.node));
            chain.requireUnbroken();
            Submission previous = chain.last;
            if (previous != null && previous.isInFlight()) {
                if (gate != null && !advance(previous)) {
                    throw new IllegalStateException("DOCA gives a launch one thing to wait for, and this one has both "
                            + gate.event() + " and the unfinished launches of " + chain + ". Await the chain first.");
                }
                gate = gate == null ? previous.gate : gate;
            }
        }
        return new Submission(this, kernel, plan, held, gate);
    }

    private Node requireOwn(Node other) {
        other.requireUsable();
        other.requireMemberOf(context);
        return other;
    }

    /** A launch that has more threads than the limit goes alone. */
    private boolean hasRoomFor(Submission launch) {
        int room = maxThreads - launch.plan.threadsWithRelays();
        // Waiting until their number has doubled keeps the cost of polling for a slot constant per launch.
        if (threadsOnDevice > room || (!submitter.hasIdleSlot() && onDevice.size() >= 2 * leftAfterPolling)) {
            advance();
        }
        return threadsOnDevice <= room || onDevice.isEmpty();
    }

    private void acceptInOrder(Submission launch) {
        accept(launch);
        if (launch.plan.chain() != null) {
            launch.plan.chain().last = launch;
        }
    }

    private void keepOnHost(Submission launch, Arguments arguments, boolean hadContext) {
        launch.arguments = arguments;
        acceptInOrder(launch);
        tally.noteWait();
        onHost.add(launch);
        if (!hadContext) {
            hasMissedContext = true;
        }
        if (onHost.size() == 1) {
            summonPoller();
        }
    }

    /** If DOCA refuses the kernel, the launch was never accepted, and its chain goes on without it. */
    private void submitNow(Submission launch, Arguments arguments) {
        try {
            submitter.submitKernel(launch, arguments);
        } catch (RuntimeException refused) {
            throw failureOf(refused).report();
        }
        acceptInOrder(launch);
        follow(launch);
        launch.throwIfFailed();
    }

    /** Its caller has returned, so a refusal is the launch's own failure. */
    private void submitLate(Submission launch) {
        Arguments arguments = requireNonNull(launch.arguments);
        launch.arguments = null;
        Chain chain = launch.plan.chain();
        if (chain != null && chain.failure != null) {
            launch.fail(chain.failure);
            return;
        }
        try {
            submitter.submitKernel(launch, arguments);
        } catch (RuntimeException refused) {
            launch.fail(breakChain(launch, refused));
            return;
        }
        follow(launch);
    }

    /** Records that DOCA has the kernel, and submits its relays. */
    private void follow(Submission launch) {
        onDevice.add(launch);
        threadsOnDevice += launch.plan.threadsWithRelays();
        try {
            submitter.submitRelays(launch);
        } catch (RuntimeException refused) {
            launch.failWhileRunning(breakChain(launch, refused));
            unrelayed.add(launch);
            summonPoller();
        }
    }

    private Failure breakChain(Submission launch, RuntimeException refused) {
        Failure failure = failureOf(refused);
        if (launch.plan.chain() != null) {
            launch.plan.chain().failure = failure;
        }
        return failure;
    }

    @Override
    protected boolean needsTending() {
        return Locks.get(lock, () -> !(onHost.isEmpty() && unrelayed.isEmpty()));
    }

    /** It waits only briefly for the context, so that an RPC does not hold up the futures. */
    @Override
    protected boolean tend() {
        if (!Locks.get(lock, () -> !unrelayed.isEmpty() || canSubmitNext())
                || !Deadline.after(Duration.ZERO).lock(context.lock())) {
            return false;
        }
        try {
            return Locks.get(lock, this::submitBacklog);
        } finally {
            context.lock().unlock();
        }
    }

    private boolean canSubmitNext() {
        return !onHost.isEmpty() && !context.faults().hasFaulted() && hasRoomFor(onHost.element());
    }

    /** Hands DOCA what it has room for, and returns whether there was anything. The caller holds both locks. */
    private boolean submitBacklog() {
        hasMissedContext = false;
        boolean hasMoved = unrelayed.removeIf(this::relayAgain);
        for (; canSubmitNext(); hasMoved = true) {
            submitLate(onHost.remove());
        }
        return hasMoved;
    }

    private boolean relayAgain(Submission launch) {
        try {
            submitter.relayToHost(launch, null);
            return true;
        } catch (DocaCallException refusedAgain) {
            // The launch has its failure already. It keeps its resources until a relay shows that its kernel has ended.
            return false;
        }
    }

    @Override
    protected boolean advance() {
        int before = onDevice.size();
        for (Iterator<Submission> launches = onDevice.iterator(); launches.hasNext(); ) {
            Submission launch = launches.next();
            if (hasEnded(launch)) {
                launches.remove();
                retire(launch);
            }
        }
        leftAfterPolling = onDevice.size();
        return onDevice.size() < before;
    }

    /** Each launch has an event of its own, so a wait reads only that one. */
    @Override
    protected boolean advance(Submission launch) {
        boolean hasEnded = hasEnded(launch);
        if (hasEnded) {
            onDevice.remove(launch);
            retire(launch);
        }
        return hasEnded;
    }

    /** A failure to read a launch's event belongs to that launch, whoever was polling. */
    private boolean hasEnded(Submission launch) {
        try {
            return launch.hasReachedItsEnd();
        } catch (DocaCallException unreadable) {
            launch.failWhileRunning(failureOf(unreadable));
            return false;
        }
    }

    private void retire(Submission launch) {
        threadsOnDevice -= launch.plan.threadsWithRelays();
        launch.releaseEvents();
        submitter.recycle(requireNonNull(launch.slot));
        launch.slot = null;
        launch.finish();
    }

    @Override
    protected void failAll(Failure failure) {
        onDevice.forEach(launch -> launch.slot = null);
        onDevice.clear();
        onHost.clear();
        unrelayed.clear();
        super.failAll(failure);
    }

    @Override
    public @Nullable Rest finish(Set<Node> nodes, Deadline deadline) {
        if (nodes.contains(node)) {
            // Knowing of a fault saves the calls that DOCA would refuse, and log as errors.
            context.faults().poll();
        }
        return super.finish(nodes, deadline);
    }

    @Override
    protected Set<Node> usedByAll(Set<Node> closing) {
        return closing.stream()
                .filter(other -> other.mayBeUsedUnnamed() || other.equals(node))
                .collect(Collectors.toSet());
    }

    @Override
    protected void whileClosing() {
        List<Submission> stuck = inFlight();
        if (gates.canNeverOpen(stuck)) {
            context.noteAbandonedWork();
            failAll(new Failure(new DocaException("Closing " + context
                    + " gave up launches that wait for an event which nothing sets: " + describe(stuck) + ".")));
        }
    }

    @Override
    protected String describe(List<Submission> launches) {
        return launches.stream()
                .collect(Collectors.groupingBy(launch -> launch.kernel.name(), TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(entry -> entry.getKey() + (entry.getValue() == 1 ? "" : " (" + entry.getValue() + " times)"))
                .collect(joining(", "));
    }

    @Override
    protected String adviceOn(List<Submission> launches) {
        return gates.adviceOn(launches);
    }
}
