package io.github.doca4j.probe;

import static io.github.doca4j.probe.Check.Trait.DISRUPTIVE;
import static io.github.doca4j.probe.Check.Trait.SLOW;
import static io.github.doca4j.probe.Check.Trait.STRICT_ONLY;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.DeviceFaultException;
import io.github.doca4j.DocaCallException;
import io.github.doca4j.DocaError;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaLimits;
import io.github.doca4j.Launch;
import io.github.doca4j.dpa.Affinity;
import io.github.doca4j.dpa.DpaThread;
import io.github.doca4j.dpa.HostMemory;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;

/** How much a device allows, and what happens beyond that. */
final class LimitChecks {
    static final Duration WATCHDOG_PATIENCE = Duration.ofSeconds(150);

    private static final int CONTEXTS = 28;

    static final List<Check> ALL = List.of(
            new Check(
                    "launch-threads",
                    "a launch can have 128 threads or more, and each thread of the largest one runs",
                    LimitChecks::launchThreads),
            new Check("unit-ids", "execution units are numbered from 0", LimitChecks::unitIds),
            new Check("watchdog-limit", "DOCA gives a kernel 12 s", lab -> {
                long seconds = lab.dpa().limits().maxKernelRunTime().toSeconds();
                return Outcome.of(seconds == 12, seconds + " s");
            }),
            new Check("heap-limit", "the heap refuses more than 1 GiB", LimitChecks::heap, DISRUPTIVE),
            new Check(
                    "context-limit",
                    "a start gives DRIVER once the chip has 28 contexts, those of other programs included",
                    LimitChecks::contexts,
                    DISRUPTIVE,
                    STRICT_ONLY),
            new Check(
                    "rpc-limit",
                    "an RPC that runs for 8 s gives DRIVER after about 6 s, and the context takes further calls",
                    LimitChecks::rpc,
                    DISRUPTIVE,
                    STRICT_ONLY),
            new Check(
                    "crash",
                    "a store to address 0 ends the context with a crash file, and the next context works",
                    LimitChecks::crash,
                    DISRUPTIVE),
            new Check(
                    "watchdog",
                    "a kernel that never ends is a fault after the time that DOCA gives it, and within 150 s",
                    LimitChecks::watchdog,
                    DISRUPTIVE,
                    SLOW));

    private LimitChecks() {}

    private static Outcome launchThreads(Lab lab) {
        int most = lab.dpa().limits().maxThreadsPerLaunch();
        DeviceBuffer words = lab.dpa().upload(new long[most]);
        lab.dpa().launch("mark_ranks", Launch.threads(most), words, true).await(Lab.PATIENCE);
        long ran = LongStream.of(words.toLongArray()).sum();
        return Outcome.of(most >= 128 && ran == most, ran + " of " + most + " threads ran");
    }

    /** Only a thread's start tells whether a unit can be used. */
    private static Outcome unitIds(Lab lab) {
        DpaLimits limits = lab.dpa().limits();
        String units = "%s of %s cores of %s units are available"
                .formatted(limits.availableExecutionUnits(), limits.cores(), limits.executionUnitsPerCore());
        for (int id = 0; id < limits.cores() * limits.executionUnitsPerCore(); id++) {
            try {
                DpaThread.builder(lab.dpa(), "thread_sets")
                        .affinity(new Affinity.ExecutionUnit(id))
                        .start();
                return Outcome.of(id == 0, units + ", from id " + id);
            } catch (DocaCallException unavailable) {
                // The next id may be one of this function's.
            }
        }
        return Outcome.of(false, units + ", and no thread starts on any id");
    }

    private static Outcome heap(Lab lab) {
        Dpa dpa = lab.dpa();
        try {
            dpa.allocate((1L << 30) + (1L << 20));
            return Outcome.of(false, "it gave 1025 MiB");
        } catch (DocaCallException refused) {
            return Outcome.of(true, Raw.name(refused.code()));
        }
    }

    private static Outcome contexts(Lab lab) {
        for (int started = 0; started <= CONTEXTS; started++) {
            try {
                lab.device().startDpa(Lab.app());
            } catch (DocaCallException refused) {
                return Outcome.of(
                        started > 0 && refused.code() == DocaError.DRIVER.code(),
                        Raw.name(refused.code()) + " after " + started + " contexts");
            }
        }
        return Outcome.of(false, (CONTEXTS + 1) + " contexts started");
    }

    private static Outcome rpc(Lab lab) {
        HostMemory release = lab.memory(0);
        CompletableFuture<Void> released = Lab.releaseAfter(Duration.ofSeconds(8), release);
        long start = System.nanoTime();
        int code = Raw.holdRpc(lab.dpa(), release);
        double seconds = secondsSince(start);
        released.join();
        // The device code needs a moment to see its release.
        boolean faulted = Lab.within(Lab.WATCH, lab.dpa()::hasFaulted);
        boolean answers = !faulted && lab.dpa().call("echo", 7) == 7;
        return Outcome.of(
                code == DocaError.DRIVER.code() && seconds > 4 && answers,
                String.format(
                        Locale.ROOT,
                        "%s after %.1f s, and the context %s",
                        Raw.name(code),
                        seconds,
                        answers ? "answers" : "does not answer"));
    }

    private static Outcome crash(Lab lab) {
        Dpa doomed = lab.device().startDpa(Lab.app());
        try {
            doomed.launch("store_to", Launch.threads(1), 0).await(Lab.PATIENCE);
            return Outcome.of(false, "the kernel ended with no fault");
        } catch (DeviceFaultException fault) {
            doomed.close();
            lab.dpa().launch("idle", Launch.threads(1)).await(Lab.PATIENCE);
            return Outcome.of(fault.crashFile().isPresent(), String.valueOf(fault.getMessage()));
        }
    }

    private static Outcome watchdog(Lab lab) {
        long allowed = lab.dpa().limits().maxKernelRunTime().toSeconds();
        long start = System.nanoTime();
        lab.dpa().launch("spin", Launch.threads(1));
        boolean faulted = Lab.within(WATCHDOG_PATIENCE, lab.dpa()::hasFaulted);
        double seconds = secondsSince(start);
        return Outcome.of(
                faulted && seconds >= allowed - 1,
                String.format(
                        Locale.ROOT, "%s after %.1f s, of %s s", faulted ? "a fault" : "no fault", seconds, allowed));
    }

    private static double secondsSince(long start) {
        return (System.nanoTime() - start) / 1e9;
    }
}
