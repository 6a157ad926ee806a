package io.github.doca4j.probe;

import io.github.doca4j.DocaException;
import io.github.doca4j.emulator.Emulator;
import io.github.doca4j.internal.load.Loader;
import io.github.doca4j.internal.net.EthernetSupport;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** An assumption, and the experiment that tests it. Its name is part of the report's format. */
record Check(String name, String expected, Function<Lab, Outcome> experiment, Set<Trait> traits) {
    enum Trait {
        /** No other check can run unless this one works. */
        PREREQUISITE,
        /** It crashes a kernel, waits for the watchdog or starves other programs. */
        DISRUPTIVE,
        /** It may take minutes, which are added to its deadline. */
        SLOW,
        /** It does what the emulator reports as a hazard, so strict mode may stop it. */
        HAZARDOUS,
        /** What the emulator does here is no model of a device. */
        NOT_EMULATED,
        /** The emulator models it only in strict mode. */
        STRICT_ONLY,
        /** It makes Ethernet queues. */
        PACKETS,
        /** It sends frames or takes traffic, so it runs only on ports that the user has named. */
        CABLED
    }

    Check(String name, String expected, Function<Lab, Outcome> experiment, Trait... traits) {
        this(name, expected, experiment, Set.of(traits));
    }

    static List<Check> all() {
        return Stream.of(
                        SetUpChecks.ALL,
                        ToolchainChecks.ALL,
                        LaunchChecks.ALL,
                        ThreadChecks.ALL,
                        MemoryChecks.ALL,
                        NetworkChecks.ALL,
                        QueueChecks.ALL,
                        PacketChecks.ALL,
                        MessageChecks.ALL,
                        LimitChecks.ALL,
                        LatencyChecks.ALL)
                .flatMap(List::stream)
                .toList();
    }

    static Check named(String name) {
        return all().stream()
                .filter(check -> check.name.equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "There is no check '" + name + "'. The checks are " + Probe.names() + "."));
    }

    boolean is(Trait trait) {
        return traits.contains(trait);
    }

    Duration deadline(Duration usual) {
        return is(Trait.SLOW) ? usual.plus(LimitChecks.WATCHDOG_PATIENCE) : usual;
    }

    /** Runs it in this JVM, on a context of its own. A failure that the experiment does not expect is a difference. */
    Outcome run(Place place) {
        Outcome outcome;
        try (Lab lab = new Lab(place)) {
            outcome = obstacle(lab).map(Outcome::skipped).orElseGet(() -> experiment.apply(lab));
        } catch (RuntimeException failure) {
            String message = Objects.requireNonNullElse(failure.getMessage(), failure.toString());
            outcome = Outcome.of(false, "failed: " + message);
            return is(Trait.HAZARDOUS) && message.contains("hazard:") && Emulator.isInUse()
                    ? outcome.unknown("strict mode stops the experiment")
                    : outcome;
        }
        return outcome.verdict() == Outcome.Verdict.SKIPPED || isModelled()
                ? outcome
                : outcome.unknown(
                        "the emulator does not model this" + (is(Trait.STRICT_ONLY) ? " when it is not strict" : ""));
    }

    private Optional<String> obstacle(Lab lab) {
        if (is(Trait.PACKETS) && !lab.isAtLeast("3.3")) {
            return Optional.of("packets came with DOCA 3.3");
        }
        // Whoever names a cable has asked for packets, and gets to see which call needs root.
        if (!lab.place.cable().isEmpty()) {
            return Optional.empty();
        }
        if (is(Trait.CABLED)) {
            return Optional.of("it sends frames or takes traffic, so it needs two spare ports named by --cable");
        }
        if (!is(Trait.PACKETS)) {
            return Optional.empty();
        }
        if (!Emulator.isInUse() && !Lab.isRoot()) {
            return Optional.of("it needs root, or --cable to try without");
        }
        try {
            var _ = EthernetSupport.require(lab.device());
            return Optional.empty();
        } catch (DocaException unfit) {
            // An InfiniBand port, or an install without Flow, goes against no rule.
            return Optional.ofNullable(unfit.getMessage());
        }
    }

    private boolean isModelled() {
        return !Emulator.isInUse() || (is(Trait.STRICT_ONLY) ? Loader.isStrictEmulator() : !is(Trait.NOT_EMULATED));
    }
}
