package io.github.doca4j;

import static java.util.Objects.requireNonNull;

import io.github.doca4j.internal.call.LaunchTypes;
import io.github.doca4j.internal.launch.LaunchPlan;

/** How to run a kernel: on how many threads, after what, and with which signal at its end. Immutable and reusable. */
public final class Launch {
    /** The largest threshold that DOCA can wait for. */
    public static final int MAX_THRESHOLD = LaunchPlan.MAX_THRESHOLD;

    static final LaunchTypes TYPES =
            new LaunchTypes(Launch.class, Launched.class, launch -> ((Launch) launch).plan, Launched::new);

    private final LaunchPlan plan;

    private Launch(LaunchPlan plan) {
        this.plan = plan;
    }

    /** {@return a launch on that many threads, which starts at once and in no order with others} */
    public static Launch threads(int count) {
        if (count < 1) {
            throw new IllegalArgumentException("A launch needs at least 1 thread, not " + count + ".");
        }
        return new Launch(new LaunchPlan(count, null, null, null));
    }

    /** {@return this launch, held back until the event is at least the threshold (0 to 254)} */
    public Launch after(SyncEvent event, long threshold) {
        if (threshold < 0 || threshold > MAX_THRESHOLD) {
            throw new IllegalArgumentException("DOCA's wait threshold is 0 to " + MAX_THRESHOLD + ", not " + threshold
                    + ". For longer sequences use a LaunchChain.");
        }
        if (event.direction().endsAtHost()) {
            throw new IllegalArgumentException("A launch cannot wait for " + event
                    + ", whose one subscriber is the host. Use a DPA_TO_DPA event or a LaunchChain.");
        }
        if (plan.gate() != null) {
            throw new IllegalStateException("DOCA lets a launch wait for one event, and this one already waits for "
                    + plan.gate().event() + ".");
        }
        LaunchPlan.Gate gate =
                new LaunchPlan.Gate(event, threshold, event.direction() == SyncEvent.Direction.HOST_TO_DPA);
        return new Launch(new LaunchPlan(plan.threads(), gate, plan.signal(), plan.chain()));
    }

    /** {@return this launch, which sets the event to the value once all its threads have ended} */
    public Launch thenSet(SyncEvent event, long value) {
        return then(event, value, false);
    }

    /** {@return this launch, which adds to the event once all its threads have ended} */
    public Launch thenAdd(SyncEvent event, long amount) {
        return then(event, amount, true);
    }

    private Launch then(SyncEvent event, long value, boolean adds) {
        if (event.direction() == SyncEvent.Direction.HOST_TO_DPA
                || event.direction().isRemote()) {
            throw new IllegalArgumentException("A launch cannot update " + event
                    + ", whose one publisher is the host or a peer. Use a DPA_TO_HOST or DPA_TO_DPA event.");
        }
        if (plan.signal() != null) {
            throw new IllegalStateException("DOCA lets a launch update one event, and this one already updates "
                    + plan.signal().event() + ".");
        }
        return new Launch(
                new LaunchPlan(plan.threads(), plan.gate(), new LaunchPlan.Signal(event, value, adds), plan.chain()));
    }

    /**
     * {@return this launch, run after the chain's earlier launches} It can also wait for an event only if those have
     * ended when it is submitted, since DOCA gives a launch one thing to wait for.
     */
    public Launch in(LaunchChain chain) {
        return new Launch(
                new LaunchPlan(plan.threads(), plan.gate(), plan.signal(), requireNonNull(chain, "chain").chain));
    }

    @Override
    public String toString() {
        LaunchPlan.Gate gate = plan.gate();
        LaunchPlan.Signal signal = plan.signal();
        return "Launch[" + plan.threads() + " threads"
                + (gate == null ? "" : ", after " + gate.event() + " >= " + gate.threshold())
                + (plan.chain() == null ? "" : ", in " + plan.chain())
                + (signal == null ? "" : ", then " + signal.event() + (signal.adds() ? " += " : " = ") + signal.value())
                + "]";
    }
}
