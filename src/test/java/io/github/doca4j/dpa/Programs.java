package io.github.doca4j.dpa;

import io.github.doca4j.Dpa;
import io.github.doca4j.SyncEvent;

/** The structs of kernels/threads.c. */
final class Programs {
    static final int RESCHEDULE = 0;
    static final int FINISH = 1;
    static final int RETURN = 2;
    static final int POLL_FOR_EVER = 3;

    static final int FLUSH = 1;
    static final int OPTIMIZE_REPORTS = 2;

    record Job(Dpa context, SyncEvent runs, Completion completion, int ending) {}

    record Notes(int runs, int rank, int size, int pastTheEnd) {}

    record Copies(
            AsyncOps ops,
            Completion completion,
            SyncEvent done,
            BufferArray sources,
            Mmap target,
            long targetAddress,
            int count,
            int flags,
            int lastFlags,
            int expectedElements) {}

    record Outcome(int good, int bad, int userData) {}

    private Programs() {}
}
