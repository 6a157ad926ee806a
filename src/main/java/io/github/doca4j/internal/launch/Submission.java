package io.github.doca4j.internal.launch;

import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.context.Arguments;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.work.Pending;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One launch, from when it is accepted until it has ended. Its fields are guarded by the lock of its {@link Launches}. */
public final class Submission extends Pending {
    private final Launches launches;
    final Kernel kernel;
    final LaunchPlan plan;

    /** Its own gate, or else that of the unfinished launch before it in its chain. */
    final LaunchPlan.@Nullable Gate gate;

    /** Set while it waits on the host. */
    volatile @Nullable Arguments arguments;

    /** Set while it is on the device. */
    Submitter.@Nullable Slot slot;

    /** What the kernel sets, as long as no relay has been submitted to pass that on to the host. */
    Sequence.@Nullable Mark unrelayed;

    private final List<OwnEvents.Event> used = new ArrayList<>(0);

    Submission(Launches launches, Kernel kernel, LaunchPlan plan, List<Node> held, LaunchPlan.@Nullable Gate gate) {
        super(launches, held);
        this.launches = launches;
        this.kernel = kernel;
        this.plan = plan;
        this.gate = gate;
    }

    @Override
    protected Node owner() {
        return plan.chain() == null ? super.owner() : plan.chain().node;
    }

    /** Asks DOCA, if that has the launch. */
    boolean hasReachedItsEnd() {
        return slot != null && slot.done.read() == slot.launches;
    }

    /** Keeps the mark's event until the launch has ended. */
    Sequence.Mark use(Sequence.Mark mark) {
        used.add(mark.event().retain());
        return mark;
    }

    void releaseEvents() {
        for (OwnEvents.Event event : used) {
            event.release();
        }
    }

    /** {@return the exception for a wait that has run out of time} */
    public DocaTimeoutException timedOut(Duration timeout) {
        boolean isOnHost = arguments != null;
        String advice = isOnHost
                ? "It waits on the host until the context is free and earlier launches leave room, so check those: "
                        + launches.describe() + "."
                : "Check it for an endless loop, and any event that it waits for.";
        return new DocaTimeoutException("The kernel %s did not %s within %s. %s"
                .formatted(
                        kernel.name(),
                        isOnHost ? "start" : "end",
                        Deadline.after(timeout),
                        launches.context.explainTimeout(advice)));
    }

    @Override
    public String toString() {
        return "the launch of " + kernel.name();
    }
}
