package io.github.doca4j.internal.launch;

import io.github.doca4j.internal.context.Context;
import java.time.Duration;
import java.util.List;
import java.util.Objects;

/** Judges, for a close, whether launches that wait at gates can still start. DOCA cannot cancel them. */
final class Gates {
    private final Context context;

    // How many launches were left at the last look, and since when. A closing context takes no new one.
    private int left = -1;
    private long leftSince;

    Gates(Context context) {
        this.context = context;
    }

    private static List<LaunchPlan.Gate> of(List<Submission> launches) {
        return launches.stream()
                .map(launch -> launch.gate)
                .filter(Objects::nonNull)
                .toList();
    }

    /**
     * In a closing context, only device code that has a gate on the DPA already can open it. And the watchdog ends a kernel
     * that runs, so launches that outlast the watchdog are waiting.
     *
     * @param stuck all launches of the context
     */
    boolean canNeverOpen(List<Submission> stuck) {
        if (stuck.size() != left) {
            left = stuck.size();
            leftSince = System.nanoTime();
        }
        List<LaunchPlan.Gate> gates = of(stuck);
        if (gates.isEmpty() || gates.stream().anyMatch(LaunchPlan.Gate::hostCanOpen)) {
            return false;
        }
        Duration watchdog = context.maxKernelRunTime();
        return (gates.size() == stuck.size() && gates.stream().allMatch(LaunchPlan.Gate::canNeverOpen))
                || (watchdog.isPositive()
                        && Duration.ofNanos(System.nanoTime() - leftSince).compareTo(watchdog) > 0);
    }

    String adviceOn(List<Submission> launches) {
        List<LaunchPlan.Gate> gates = of(launches);
        return gates.isEmpty()
                ? "Check what those launches wait for."
                : gates.stream()
                        .filter(LaunchPlan.Gate::hostCanOpen)
                        .findFirst()
                        .map(gate -> "Check what those launches wait for; " + gate.node() + " can still be set.")
                        .orElse("Check what those launches wait for. Closing " + context
                                + " gives them up once none has ended for the longest time that a kernel may run.");
    }
}
