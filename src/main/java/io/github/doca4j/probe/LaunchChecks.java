package io.github.doca4j.probe;

import static io.github.doca4j.probe.Check.Trait.HAZARDOUS;
import static io.github.doca4j.probe.Check.Trait.NOT_EMULATED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.github.doca4j.CloseException;
import io.github.doca4j.DocaError;
import io.github.doca4j.Dpa;
import io.github.doca4j.Launch;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.dpa.HostMemory;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Launches, and the events that they wait for and complete on. */
final class LaunchChecks {
    static final List<Check> ALL = List.of(
            new Check(
                    "launches-in-flight",
                    "32 launches of 4 threads wait behind a gate, and all end once it opens",
                    LaunchChecks::inFlight),
            new Check(
                    "launch-order",
                    "a launch that waits holds up a later one",
                    LaunchChecks::order,
                    NOT_EMULATED,
                    HAZARDOUS),
            new Check(
                    "copy-behind-launch",
                    "a launch that waits holds up a copy to the host",
                    LaunchChecks::copyBehindLaunch,
                    NOT_EMULATED,
                    HAZARDOUS),
            new Check("launch-adds", "two launches that each complete by adding 5 leave 10", LaunchChecks::adds),
            new Check("wait-threshold", "a threshold of 255 gives INVALID_VALUE", LaunchChecks::threshold),
            new Check(
                    "wait-beyond-254",
                    "a launch that waits for 1 does not start while the counter is 256",
                    LaunchChecks::beyond254,
                    NOT_EMULATED,
                    HAZARDOUS),
            new Check(
                    "kernel-updates-gate",
                    "a kernel can add 1 to an event that goes from the CPU to the DPA",
                    LaunchChecks::kernelUpdatesGate),
            new Check(
                    "close-under-launch",
                    "a context can be destroyed under a launch that never started, and the next one works",
                    LaunchChecks::closeUnderLaunch,
                    NOT_EMULATED));

    private LaunchChecks() {}

    private static Outcome inFlight(Lab lab) {
        SyncEvent gate = lab.gate();
        List<SyncEvent> ends = Stream.generate(lab::done).limit(32).toList();
        ends.forEach(end -> Raw.launch(lab.dpa(), gate, 1, end, 4));
        long early = ends.stream().mapToLong(SyncEvent::get).sum();
        gate.set(1);
        ends.forEach(end -> end.awaitAtLeast(1, Lab.PATIENCE));
        return Outcome.of(early == 0, "all ended, " + early + " of them before the gate opened");
    }

    private static Outcome order(Lab lab) {
        SyncEvent gate = lab.gate();
        SyncEvent first = lab.done();
        SyncEvent second = lab.done();
        Raw.launch(lab.dpa(), gate, 1, first, 1);
        Raw.launch(lab.dpa(), null, 0, second, 1);
        boolean overtook = Lab.within(Lab.WATCH, () -> second.get() == 1);
        gate.set(1);
        first.awaitAtLeast(1, Lab.PATIENCE);
        second.awaitAtLeast(1, Lab.PATIENCE);
        return Outcome.of(!overtook, overtook ? "the later launch overtook it" : "the later launch waited");
    }

    /** A kernel opens the gate, because DOCA allows no second call on the context while the copy blocks. */
    private static Outcome copyBehindLaunch(Lab lab) {
        Dpa dpa = lab.dpa();
        long word = dpa.upload(new long[1]).address();
        HostMemory release = lab.memory(0);
        SyncEvent gate = dpa.newEvent(SyncEvent.Direction.DPA_TO_DPA);
        SyncEvent done = lab.done();
        Raw.launchHeld(dpa, release, gate);
        Raw.launch(dpa, gate, 1, done, 1);
        CompletableFuture<Void> released = Lab.releaseAfter(Lab.WATCH, release);
        Raw.copyWordToHost(dpa, word);
        boolean waited = release.segment().get(JAVA_LONG, 0) == 1;
        released.join();
        done.awaitAtLeast(1, Lab.PATIENCE);
        return Outcome.of(waited, waited ? "the copy waited" : "the copy overtook it");
    }

    private static Outcome adds(Lab lab) {
        SyncEvent done = lab.done();
        Raw.launchAndAdd(lab.dpa(), done, 5);
        Raw.launchAndAdd(lab.dpa(), done, 5);
        long count = done.awaitAtLeast(10, Lab.PATIENCE);
        return Outcome.of(count == 10, Long.toString(count));
    }

    private static Outcome threshold(Lab lab) {
        SyncEvent gate = lab.gate();
        SyncEvent done = lab.done();
        gate.set(255);
        int code = Raw.tryLaunch(lab.dpa(), gate, 255, done, 1);
        if (code == 0) {
            Lab.within(Lab.PATIENCE, () -> done.get() == 1);
        }
        return Outcome.of(code == DocaError.INVALID_VALUE.code(), Raw.name(code));
    }

    private static Outcome beyond254(Lab lab) {
        SyncEvent gate = lab.gate();
        SyncEvent done = lab.done();
        gate.set(256);
        Raw.launch(lab.dpa(), gate, 1, done, 1);
        boolean started = Lab.within(Lab.WATCH, () -> done.get() == 1);
        gate.set(1);
        done.awaitAtLeast(1, Lab.PATIENCE);
        return Outcome.of(!started, started ? "it started" : "it started only once the counter was set to 1");
    }

    private static Outcome kernelUpdatesGate(Lab lab) {
        SyncEvent gate = lab.gate();
        lab.dpa().launch("add_to", Launch.threads(1), gate).await(Lab.PATIENCE);
        long count = gate.get();
        return Outcome.of(count == 1, "the host reads " + count);
    }

    /** This goes through the binding, whose own order of closing is what has to work. */
    private static Outcome closeUnderLaunch(Lab lab) {
        Dpa dpa = lab.device().startDpa(Lab.app());
        dpa.launch("idle", Launch.threads(1).after(dpa.newEvent(SyncEvent.Direction.DPA_TO_DPA), 1));
        try {
            dpa.close(Lab.PATIENCE);
        } catch (CloseException abandoned) {
            // The close reports the launch that it has given up, also when it has destroyed the context.
            if (!abandoned.survivors().isEmpty()) {
                throw abandoned;
            }
        }
        lab.dpa().launch("idle", Launch.threads(1)).await(Lab.PATIENCE);
        return Outcome.of(true, "it closed, and a new context ran a launch");
    }
}
