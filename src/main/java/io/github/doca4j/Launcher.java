package io.github.doca4j;

import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_kernel_launch_update_add;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_kernel_launch_update_set;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import io.github.doca4j.internal.Handles;
import io.github.doca4j.internal.Internals;
import io.github.doca4j.internal.Node;
import io.github.doca4j.internal.app.AppImage;
import io.github.doca4j.internal.jfr.Span;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The steps around the variadic launch call, whose fixed arguments it supplies. Both of the context's locks are held
 * from {@link #begin} to {@link #end}.
 *
 * <p>A plain launch completes on its {@link LaunchTracker} bit. One that is chained or signals an event cannot, having
 * only one completion event. It completes on a {@link Links} event, and the app's relay kernel follows it to do the
 * rest.
 */
final class Launcher {
    private final Calls calls;
    private final LaunchTracker tracker;

    private @Nullable Links links;
    private @Nullable Node lockedWaitEvent;
    private @Nullable MemorySegment relayKey;
    private final List<SyncEvent> spent = new ArrayList<>();
    private volatile boolean hasNewlySpent;

    // Addresses, since storing a reference costs the collector's barrier.
    private long waitEvent;
    private long threshold;
    private long doneEvent;
    private long count;

    private static final class Relay {
        static final MethodHandle SET = doca_dpa_kernel_launch_update_set
                .makeInvoker(JAVA_LONG, JAVA_LONG, JAVA_LONG)
                .handle();
        static final MethodHandle ADD = doca_dpa_kernel_launch_update_add
                .makeInvoker(JAVA_LONG, JAVA_LONG, JAVA_LONG)
                .handle();
    }

    Launcher(Calls calls, LaunchTracker tracker) {
        this.calls = calls;
        this.tracker = tracker;
    }

    void requireRelay() {
        if (!calls.family.app().has(AppImage.RELAY)) {
            throw new IllegalStateException("Chains and completion events need an app built by Makefile.dpa, and "
                    + calls.family.app().name() + " was not. Await each launch instead.");
        }
    }

    @Nullable
    Span span(String kernel, Launch launch) {
        return Span.ofLaunch(kernel, calls.family.base(), requireNonNull(launch, "launch").threads);
    }

    /** {@return the slot that tracks the launch, and admits its arguments} */
    LaunchTracker.Slot begin(Launch launch, @Nullable Span span) {
        if (hasNewlySpent) {
            calls.family.lock.run(this::closeSpent);
        }
        calls.family.enterCall();
        tracker.lock.lock();
        try {
            return prepare(launch);
        } catch (RuntimeException | Error e) {
            end(span, false);
            throw e;
        }
    }

    /** Takes a link event that no further launch will use, to close it once those in flight are done with it. */
    void retire(SyncEvent link) {
        spent.add(link);
        hasNewlySpent = true;
    }

    private void closeSpent() {
        hasNewlySpent = false;
        Set<Node> held = tracker.held();
        for (Iterator<SyncEvent> links = spent.iterator(); links.hasNext(); ) {
            SyncEvent link = links.next();
            if (!held.contains(Internals.node(link))) {
                links.remove();
                link.close(Duration.ZERO);
            }
        }
    }

    private LaunchTracker.Slot prepare(Launch launch) {
        if (launch.threads > calls.limits.maxThreadsPerLaunch()) {
            throw new IllegalArgumentException(
                    "This device runs at most %s threads in a launch, not %s. Let each thread do more."
                            .formatted(calls.limits.maxThreadsPerLaunch(), launch.threads));
        }
        LaunchTracker.Slot reserved = tracker.reserve(launch.signal != null);
        // Checked under the lock with which a close looks for launches.
        calls.family.base().requireUsable();
        links = null;
        waitEvent = 0;
        threshold = 0;
        doneEvent = reserved.event();
        count = reserved.amount();
        if (launch.chain != null || launch.signal != null) {
            prepareLinked(launch, reserved);
        }
        if (launch.waitEvent != null) {
            prepareWait(launch.waitEvent, launch.threshold, reserved);
        }
        return reserved;
    }

    private void prepareWait(SyncEvent awaited, long least, LaunchTracker.Slot reserved) {
        reserved.admit(awaited);
        Node event = Internals.node(awaited);
        event.enter();
        lockedWaitEvent = event;
        waitEvent = event.pointer().address();
        threshold = least;
    }

    private void prepareLinked(Launch launch, LaunchTracker.Slot reserved) {
        requireRelay();
        if (launch.signal != null) {
            reserved.admit(launch.signal.event());
        }
        if (launch.chain == null) {
            if (reserved.links == null) {
                reserved.links = new Links(calls.family.base(), calls);
            }
            links = reserved.links;
        } else {
            reserved.admit(launch.chain);
            links = launch.chain.links;
            Launched last = launch.chain.last;
            if (launch.waitEvent != null && last != null && !last.isDone()) {
                throw new IllegalStateException(
                        "DOCA gives a launch one thing to wait for, and this one has both " + launch.waitEvent
                                + " and the unfinished launches of " + launch.chain + ". Await the chain first.");
            }
            Links.Position reached = links.reached();
            if (reached != null) {
                waitEvent = use(reached, reserved);
                threshold = reached.count();
            }
        }
        doneEvent = use(links.next(), reserved);
        count = links.next().count();
    }

    private static long use(Links.Position position, LaunchTracker.Slot slot) {
        Node event = Internals.node(position.event());
        slot.hold(event);
        return event.pointer().address();
    }

    MemorySegment waitEvent() {
        return MemorySegment.ofAddress(waitEvent);
    }

    long threshold() {
        return threshold;
    }

    MemorySegment doneEvent() {
        return MemorySegment.ofAddress(doneEvent);
    }

    long count() {
        return count;
    }

    /** Whether the launch completes by adding; otherwise it sets. */
    boolean adds() {
        return links == null;
    }

    Launched finish(int code, String kernel, Launch launch, LaunchTracker.Slot submitted) {
        calls.check(adds() ? "doca_dpa_kernel_launch_update_add" : "doca_dpa_kernel_launch_update_set", code);
        Launched launched = submitted.commit(kernel);
        if (links != null) {
            follow(launch, submitted, links, launched);
        }
        return launched;
    }

    private void follow(Launch launch, LaunchTracker.Slot submitted, Links series, Launched launched) {
        Links.Position ended = series.advance();
        submitted.unobserved = ended;
        Launch.Signal signal = launch.signal;
        if (launch.chain != null) {
            launch.chain.last = launched;
            if (signal != null) {
                // A step of the chain itself, so that the chain's signals keep their order.
                relay(ended, use(series.next(), submitted), series.next().count(), false, signal);
                submitted.unobserved = series.advance();
                signal = null;
            }
        }
        observe(submitted, signal);
    }

    private void observe(LaunchTracker.Slot submitted, Launch.@Nullable Signal signal) {
        // The slot is committed, so its amount is already that of the next launch: the opposite.
        relay(requireNonNull(submitted.unobserved), submitted.event(), -submitted.amount(), true, signal);
        submitted.unobserved = null;
    }

    /** If DOCA took a kernel and refused its relay, only another relay can tell a close that the kernel has ended. */
    void retryRelay(LaunchTracker.Slot submitted) {
        if (tracker.lock.get(() -> submitted.unobserved != null) && calls.family.lock.tryLock()) {
            try {
                tracker.lock.run(() -> {
                    if (submitted.unobserved != null && !calls.family.hasFaulted()) {
                        observe(submitted, null);
                    }
                });
            } finally {
                calls.family.lock.unlock();
            }
        }
    }

    private void relay(Links.Position after, long done, long amount, boolean adds, Launch.@Nullable Signal signal) {
        if (relayKey == null) {
            relayKey = calls.family.app().key(AppImage.RELAY);
        }
        MemorySegment wait = Internals.node(after.event()).pointer();
        long event = signal == null ? 0 : Internals.deviceValue(signal.event());
        long value = signal == null ? 0 : signal.value();
        long signalAdds = signal != null && signal.adds() ? 1 : 0;
        int code;
        try {
            code = (int) (adds ? Relay.ADD : Relay.SET)
                    .invokeExact(
                            calls.context(),
                            wait,
                            (long) after.count(),
                            MemorySegment.ofAddress(done),
                            amount,
                            1,
                            relayKey,
                            event,
                            value,
                            signalAdds);
        } catch (Throwable e) {
            throw Handles.unchecked(e);
        }
        calls.check(adds ? "doca_dpa_kernel_launch_update_add" : "doca_dpa_kernel_launch_update_set", code);
    }

    void end(@Nullable Span span, boolean succeeded) {
        if (lockedWaitEvent != null) {
            lockedWaitEvent.exit();
            lockedWaitEvent = null;
        }
        tracker.lock.unlock();
        calls.family.exitCall();
        Span.end(span, succeeded);
    }
}
