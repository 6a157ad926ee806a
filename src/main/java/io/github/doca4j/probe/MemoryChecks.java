package io.github.doca4j.probe;

import static io.github.doca4j.probe.Check.Trait.DISRUPTIVE;
import static io.github.doca4j.probe.Check.Trait.HAZARDOUS;
import static io.github.doca4j.probe.Check.Trait.NOT_EMULATED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.DocaCallException;
import io.github.doca4j.Launch;
import io.github.doca4j.Launched;
import io.github.doca4j.dpa.HostMemory;
import java.util.List;
import java.util.stream.LongStream;

/** The heap, the stack and windows. */
final class MemoryChecks {
    private static final int THREADS = 64;
    private static final int ROUNDS = 10;

    static final List<Check> ALL = List.of(
            new Check(
                    "write-back",
                    "the host sees each thread's store after that thread's write-back",
                    lab -> {
                        long stale = staleStores(lab, true);
                        return Outcome.of(stale == 0, describe(stale));
                    },
                    NOT_EMULATED),
            new Check(
                    "no-write-back",
                    "without a write-back, the host can miss stores of a launch that has ended",
                    lab -> {
                        long stale = staleStores(lab, false);
                        Outcome outcome = Outcome.of(true, describe(stale));
                        return stale > 0 ? outcome : outcome.unknown("a cache may write back early by itself");
                    },
                    NOT_EMULATED,
                    HAZARDOUS),
            new Check("atomics", "100 atomic adds on each of 64 threads give 6400", MemoryChecks::atomics),
            new Check("stack", "7 KiB, or 896 words, fit on a stack", MemoryChecks::stack, NOT_EMULATED),
            new Check(
                    "window-fences",
                    "the MMIO write fence publishes a window, and the read fence refreshes it",
                    MemoryChecks::windowFences),
            new Check(
                    "one-window",
                    "once a second window is open, a pointer into the first no longer reads its 1",
                    MemoryChecks::oneWindow,
                    DISRUPTIVE,
                    NOT_EMULATED,
                    HAZARDOUS));

    private MemoryChecks() {}

    private static long staleStores(Lab lab, boolean writesBack) {
        long stale = 0;
        for (int round = 0; round < ROUNDS; round++) {
            DeviceBuffer words = lab.dpa().upload(new long[THREADS]);
            lab.dpa()
                    .launch("mark_ranks", Launch.threads(THREADS), words, writesBack)
                    .await(Lab.PATIENCE);
            stale += THREADS - LongStream.of(words.toLongArray()).sum();
        }
        return stale;
    }

    private static String describe(long stale) {
        return "it missed " + stale + " of " + THREADS * ROUNDS + " stores";
    }

    private static Outcome atomics(Lab lab) {
        DeviceBuffer word = lab.dpa().upload(new long[1]);
        lab.dpa().launch("add_atomically", Launch.threads(THREADS), word, 100).await(Lab.PATIENCE);
        long total = word.toLongArray()[0];
        return Outcome.of(total == THREADS * 100, Long.toString(total));
    }

    private static Outcome stack(Lab lab) {
        long intact = lab.dpa().call("fill_stack");
        return Outcome.of(intact == 896, intact + " words read back right");
    }

    private static Outcome windowFences(Lab lab) {
        HostMemory memory = lab.memory(0);
        Launched greeting = lab.dpa().launch("greet_by_fences", Launch.threads(1), memory, memory.address());
        boolean published = Lab.within(
                Lab.PATIENCE.dividedBy(2), () -> memory.segment().get(JAVA_LONG, HostMemory.WINDOW_ALIGNMENT) == 1);
        memory.segment().set(JAVA_LONG, 0, 1);
        greeting.await(Lab.PATIENCE);
        return Outcome.of(published, published ? "each side saw the other's store" : "the host saw no store");
    }

    private static Outcome oneWindow(Lab lab) {
        HostMemory older = lab.memory(1);
        HostMemory newer = lab.memory(2);
        try {
            long word = lab.dpa().call("read_older_window", older, older.address(), newer, newer.address());
            return Outcome.of(word != 1, "it read " + word);
        } catch (DocaCallException fault) {
            return Outcome.of(true, String.valueOf(fault.getMessage()));
        }
    }
}
