package io.github.doca4j;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import io.github.doca4j.internal.Handles;
import io.github.doca4j.internal.Internals;
import io.github.doca4j.internal.Node;
import io.github.doca4j.internal.app.AppImage;
import io.github.doca4j.internal.app.VariadicFunction;
import java.lang.invoke.MethodHandle;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The further steps of a launch that is chained or signals an event. It completes on a {@link Links} event, and the
 * app's relay kernel follows it to signal and to flip its {@link LaunchTracker} bit. Guarded by the context's lock.
 */
final class Relay {
    private final Calls calls;
    private final LaunchTracker tracker;

    /** Of the relay kernel, or 0 until it is needed. */
    private long key;

    private final List<SyncEvent> spent = new ArrayList<>();
    private volatile boolean hasNewlySpent;

    // The fixed arguments of the launch that has been prepared.
    private long waitEvent;
    private long threshold;
    private long doneEvent;
    private long count;

    private static final class Kernel {
        static final MethodHandle SET = VariadicFunction.LAUNCH_AND_SET.link(JAVA_LONG, JAVA_LONG, JAVA_LONG);
        static final MethodHandle ADD = VariadicFunction.LAUNCH_AND_ADD.link(JAVA_LONG, JAVA_LONG, JAVA_LONG);
    }

    Relay(Calls calls) {
        this.calls = calls;
        tracker = calls.tracker;
    }

    void requireKernel() {
        if (key == 0) {
            AppImage app = calls.family.app();
            if (!app.has(AppImage.RELAY)) {
                throw new IllegalStateException("Chains and completion events need an app built by Makefile.dpa, and "
                        + app.name() + " was not. Await each launch instead.");
            }
            key = app.key(AppImage.RELAY).address();
        }
    }

    /** Takes a link event that no further launch will use, to close it once those in flight are done with it. */
    void retire(SyncEvent link) {
        spent.add(link);
        hasNewlySpent = true;
    }

    /** Not for the middle of a call, where nothing can be closed. */
    void closeSpentLinks() {
        if (hasNewlySpent) {
            calls.family.lock.run(this::closeSpent);
        }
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

    private Links links(Launch launch, LaunchTracker.Slot slot) {
        if (launch.chain != null) {
            return launch.chain.links;
        }
        if (slot.links == null) {
            slot.links = new Links(calls.family.base(), calls);
        }
        return slot.links;
    }

    void prepare(Launch launch, LaunchTracker.Slot slot) {
        requireKernel();
        if (launch.signal != null) {
            slot.admit(launch.signal.event());
        }
        waitEvent = Launcher.waitEvent(launch);
        threshold = launch.threshold;
        if (launch.chain != null) {
            prepareChained(launch, launch.chain, slot);
        }
        Links.Position next = links(launch, slot).next();
        doneEvent = use(next, slot);
        count = next.count();
    }

    private void prepareChained(Launch launch, LaunchChain chain, LaunchTracker.Slot slot) {
        slot.admit(chain);
        if (launch.waitEvent != null && chain.last != null && !chain.last.isDone()) {
            throw new IllegalStateException("DOCA gives a launch one thing to wait for, and this one has both "
                    + launch.waitEvent + " and the unfinished launches of " + chain + ". Await the chain first.");
        }
        Links.Position reached = chain.links.reached();
        if (reached != null && launch.waitEvent == null) {
            waitEvent = use(reached, slot);
            threshold = reached.count();
        }
    }

    private static long use(Links.Position position, LaunchTracker.Slot slot) {
        Node event = Internals.node(position.event());
        slot.hold(event);
        return event.pointer().address();
    }

    long waitEvent() {
        return waitEvent;
    }

    long threshold() {
        return threshold;
    }

    long doneEvent() {
        return doneEvent;
    }

    long count() {
        return count;
    }

    Launched finish(int code, String kernel, LaunchTracker.Slot slot, Launch launch) {
        calls.check("doca_dpa_kernel_launch_update_set", code);
        Launched launched = slot.commit(kernel);
        Links series = links(launch, slot);
        Links.Position ended = series.advance();
        slot.unobserved = ended;
        Launch.Signal signal = launch.signal;
        if (launch.chain != null) {
            launch.chain.last = launched;
            if (signal != null) {
                // A step of the chain itself, so that the chain's signals keep their order.
                submit(ended, use(series.next(), slot), series.next().count(), false, signal);
                slot.unobserved = series.advance();
                signal = null;
            }
        }
        observe(slot, signal);
        return launched;
    }

    private void observe(LaunchTracker.Slot slot, Launch.@Nullable Signal signal) {
        // The slot is committed, so its amount is already that of the next launch: the opposite.
        submit(requireNonNull(slot.unobserved), slot.event(), -slot.amount(), true, signal);
        slot.unobserved = null;
    }

    /** If DOCA took a kernel and refused its relay, only another relay can tell a close that the kernel has ended. */
    void retry(LaunchTracker.Slot slot) {
        if (tracker.lock.get(() -> slot.unobserved != null) && calls.family.lock.tryLock()) {
            try {
                tracker.lock.run(() -> {
                    if (slot.unobserved != null && !calls.family.hasFaulted()) {
                        observe(slot, null);
                    }
                });
            } finally {
                calls.family.lock.unlock();
            }
        }
    }

    private void submit(Links.Position after, long done, long amount, boolean adds, Launch.@Nullable Signal signal) {
        long dpa = calls.context();
        long wait = Internals.node(after.event()).pointer().address();
        long least = after.count();
        long event = signal == null ? 0 : Internals.deviceValue(signal.event());
        long value = signal == null ? 0 : signal.value();
        long signalAdds = signal != null && signal.adds() ? 1 : 0;
        int code;
        try {
            // The JIT inlines only a handle that is constant where it is called.
            code = adds
                    ? (int) Kernel.ADD.invokeExact(dpa, wait, least, done, amount, 1, key, event, value, signalAdds)
                    : (int) Kernel.SET.invokeExact(dpa, wait, least, done, amount, 1, key, event, value, signalAdds);
        } catch (Throwable e) {
            throw Handles.unchecked(e);
        }
        calls.check(adds ? "doca_dpa_kernel_launch_update_add" : "doca_dpa_kernel_launch_update_set", code);
    }
}
