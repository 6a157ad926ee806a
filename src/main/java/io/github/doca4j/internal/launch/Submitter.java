package io.github.doca4j.internal.launch;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import io.github.doca4j.internal.app.AppImage;
import io.github.doca4j.internal.base.Reflection;
import io.github.doca4j.internal.context.Arguments;
import io.github.doca4j.internal.context.Context;
import io.github.doca4j.internal.context.EventSide;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.sdk.Status;
import io.github.doca4j.internal.sdk.VariadicFunction;
import java.lang.invoke.MethodHandle;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Hands launches to DOCA, with the lock of the context and that of its {@link Launches}.
 *
 * <p>DOCA gives a launch one event to wait for and one to set at its end, and an event has one subscriber. A plain launch
 * sets an event that the host reads. One that is chained or signals a user's event must report twice. It sets a count of
 * a {@link Sequence} instead, and the small relay kernel that Makefile.dpa adds to each app waits for that, signals, and
 * sets the host's event.
 */
final class Submitter {
    /** As many as can be in flight by default. Only a raised limit on launched threads needs more. */
    private static final int MAX_IDLE_SLOTS = 128;

    private static final class Relay {
        static final MethodHandle LAUNCH = VariadicFunction.LAUNCH.link(JAVA_LONG, JAVA_LONG, JAVA_LONG);
    }

    /** What one launch at a time completes on. Its nth launch sets the event to n. */
    static final class Slot {
        final OwnEvents.Event done;

        /** For relays outside any chain. */
        final Sequence sequence;

        long launches;

        private Slot(OwnEvents events) {
            done = events.create(EventSide.HOST);
            sequence = new Sequence(events);
        }
    }

    private final Context context;
    private final OwnEvents events;
    private final Deque<Slot> idle = new ArrayDeque<>();

    /** What DOCA knows the relay kernel by, or 0 until it is needed. */
    private long relayKey;

    Submitter(Context context, OwnEvents events) {
        this.context = context;
        this.events = events;
    }

    void requireRelay() {
        if (relayKey == 0) {
            AppImage app = context.app();
            if (!app.has(AppImage.RELAY)) {
                throw new IllegalStateException("Chains and completion events need an app built by Makefile.dpa, and "
                        + app.name() + " was not. Await each launch instead.");
            }
            relayKey = app.key(AppImage.RELAY).address();
        }
    }

    boolean hasIdleSlot() {
        return !idle.isEmpty();
    }

    /** Submits the kernel. If this throws, DOCA does not have it. */
    void submitKernel(Submission launch, Arguments arguments) {
        events.destroyUnused();
        if (idle.isEmpty()) {
            idle.push(new Slot(events));
        }
        Slot slot = idle.element();
        LaunchPlan plan = launch.plan;
        Sequence order = plan.chain() == null ? slot.sequence : plan.chain().sequence;
        Sequence.Mark end = plan.relays() == 0 ? new Sequence.Mark(slot.done, slot.launches + 1) : order.next();
        Sequence.Mark previous = plan.chain() == null ? null : order.reached();
        if (plan.gate() != null) {
            // DOCA's events are not thread-safe, and users may be setting this one.
            Node gate = plan.gate().node();
            long threshold = plan.gate().threshold();
            gate.run(() -> call(launch, gate.pointer().address(), threshold, end, arguments));
        } else if (previous != null) {
            call(launch, previous.event().address(), previous.count(), end, arguments);
            launch.use(previous);
        } else {
            call(launch, 0, 0, end, arguments);
        }
        launch.slot = idle.pop();
        slot.launches++;
        if (plan.relays() > 0) {
            launch.unrelayed = launch.use(order.advance());
        }
    }

    private void call(Submission launch, long waitEvent, long threshold, Sequence.Mark end, Arguments arguments) {
        int code = launch.kernel
                .linked()
                .call(
                        context.pointer(),
                        waitEvent,
                        threshold,
                        end.event().address(),
                        end.count(),
                        launch.plan.threads(),
                        launch.kernel.key(),
                        arguments.words(),
                        arguments);
        Status.check(VariadicFunction.LAUNCH.cName(), code);
    }

    /** Submits the relays of a kernel that DOCA has taken, if it has any. */
    void submitRelays(Submission launch) {
        LaunchPlan.Signal signal = launch.plan.signal();
        Chain chain = launch.plan.chain();
        if (chain != null && signal != null) {
            // A step of the chain itself, so that the chain's signals keep their order.
            relay(requireNonNull(launch.unrelayed), chain.sequence.next(), signal);
            launch.unrelayed = launch.use(chain.sequence.advance());
            signal = null;
        }
        relayToHost(launch, signal);
    }

    /** If DOCA took a kernel and refused its relay, only another relay can tell that the kernel has ended. */
    void relayToHost(Submission launch, LaunchPlan.@Nullable Signal signal) {
        if (launch.unrelayed != null) {
            Slot slot = requireNonNull(launch.slot);
            relay(launch.unrelayed, new Sequence.Mark(slot.done, slot.launches), signal);
            launch.unrelayed = null;
        }
    }

    private void relay(Sequence.Mark after, Sequence.Mark end, LaunchPlan.@Nullable Signal signal) {
        long event = signal == null ? 0 : Internals.deviceValue(signal.event());
        long value = signal == null ? 0 : signal.value();
        long adds = signal != null && signal.adds() ? 1 : 0;
        int code;
        try {
            code = (int) Relay.LAUNCH.invokeExact(
                    context.pointer(),
                    after.event().address(),
                    after.count(),
                    end.event().address(),
                    end.count(),
                    1,
                    relayKey,
                    event,
                    value,
                    adds);
        } catch (Throwable e) {
            throw Reflection.unchecked(e);
        }
        Status.check(VariadicFunction.LAUNCH.cName(), code);
    }

    /** Takes back the slot of a launch that has ended. This needs only the lock of the launches. */
    void recycle(Slot slot) {
        if (idle.size() < MAX_IDLE_SLOTS) {
            idle.push(slot);
        } else {
            slot.done.release();
            slot.sequence.release();
        }
    }
}
