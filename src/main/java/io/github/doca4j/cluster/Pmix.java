package io.github.doca4j.cluster;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.github.doca4j.DocaException;
import io.github.doca4j.DocaLoadException;
import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.internal.base.Daemons;
import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.base.Settings;
import io.github.doca4j.internal.raw.pmix_event_notification_cbfunc_fn_t;
import io.github.doca4j.internal.raw.pmix_h;
import io.github.doca4j.internal.raw.pmix_notification_fn_t;
import io.github.doca4j.internal.raw.pmix_op_cbfunc_t;
import io.github.doca4j.internal.raw.pmix_proc;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The launcher that {@code mpirun} or {@code srun --mpi=pmix} is. */
final class Pmix implements Launcher {
    private static final AtomicBoolean HAS_JOINED = new AtomicBoolean();
    private static final Duration WAIT_FOR_ABORT = Duration.ofSeconds(5);

    /** What PMIx's thread may use until it is finalised. After a failure that never happens, and this stays. */
    private final Arena lent = Arena.ofShared();

    /** The status of a fence that has ended, or that of an event which ends the job. */
    private final BlockingQueue<Integer> outcomes = new LinkedBlockingQueue<>();

    private final MemorySegment onFence = pmix_op_cbfunc_t.allocate((status, _) -> outcomes.add(status), lent);
    private final MemorySegment collecting = PmixValues.option(lent, pmix_h.PMIX_COLLECT_DATA());
    private final String namespace;
    private final int rank;
    private final int size;
    private long round;
    private volatile @Nullable String failure;

    private Pmix() {
        MemorySegment self = pmix_proc.allocate(lent);
        int status = pmix_h.PMIx_Init(self, NULL, 0);
        if (status != 0) {
            throw new DocaException(
                    "Cannot reach the launcher: %s. Check that it started this process itself, and that %s names a PMIx that suits it."
                            .formatted(PmixValues.describe(status), Settings.describe(Settings.PMIX_LIBRARY)));
        }
        namespace = pmix_proc.nspace(self).getString(0);
        rank = pmix_proc.rank(self);
        size = PmixValues.jobSize(namespace);
        watchForFailures();
    }

    static boolean isOffered() {
        return Settings.environment("PMIX_NAMESPACE").isPresent();
    }

    /** It takes a thread, since PMIx has no timeout for a launcher that does not answer. */
    static Pmix join(Deadline deadline) {
        // A missing or old library is reported here, and does not use up the process's one attempt.
        requireVersion(pmix_h.PMIx_Get_version().getString(0));
        if (HAS_JOINED.getAndSet(true)) {
            throw new IllegalStateException(
                    "This process has opened its launcher's job already, which it can do once. Share that Job.");
        }
        FutureTask<Pmix> attempt = new FutureTask<>(Pmix::new);
        Daemons.start("job-start", attempt);
        try {
            return attempt.get(deadline.remainingNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof DocaException known ? known : new DocaException("PMIx failed to start.", e);
        } catch (TimeoutException e) {
            throw new DocaTimeoutException("The launcher did not answer within " + deadline + ". Check that it runs.");
        } catch (InterruptedException e) {
            throw Deadline.interrupted("the launcher");
        }
    }

    /** Before version 4, registering a handler returns nothing and does not wait, so its outcome cannot be known. */
    private static void requireVersion(String version) {
        if (version.matches("(?s)\\D*[0-3]\\..*")) {
            throw new DocaLoadException(
                    "Jobs need PMIx 4 or later, and this is PMIx %s. Install a later libpmix.so.2, and name it with %s."
                            .formatted(version, Settings.describe(Settings.PMIX_LIBRARY)),
                    null);
        }
    }

    private void watchForFailures() {
        int[] events = {
            pmix_h.PMIX_ERR_PROC_ABORTED(),
            pmix_h.PMIX_ERR_PROC_REQUESTED_ABORT(),
            pmix_h.PMIX_ERR_PROC_ABORTED_BY_SIG(),
            pmix_h.PMIX_ERR_PROC_TERM_WO_SYNC(),
            pmix_h.PMIX_ERR_JOB_ABORTED(),
            pmix_h.PMIX_ERR_UNREACH(),
            pmix_h.PMIX_ERR_LOST_CONNECTION(),
            pmix_h.PMIX_ERR_LOST_CONNECTION_TO_SERVER()
        };
        MemorySegment handler = pmix_notification_fn_t.allocate(
                (_, status, _, details, count, _, _, done, context) -> onEvent(status, details, count, done, context),
                lent);
        int idOrStatus = pmix_h.PMIx_Register_event_handler(
                lent.allocateFrom(JAVA_INT, events), events.length, NULL, 0, handler, NULL, NULL);
        PmixValues.check("PMIx_Register_event_handler", Math.min(idOrStatus, 0));
    }

    /** Runs on PMIx's thread, where an exception would end the JVM. */
    private void onEvent(int status, MemorySegment details, long count, MemorySegment done, MemorySegment context) {
        try {
            OptionalInt affected = PmixValues.affectedRank(details, count);
            failure = (affected.isPresent() ? "Rank " + affected.getAsInt() : "A rank or the launcher")
                    + " has failed, with " + PmixValues.describe(status) + ".";
        } catch (RuntimeException unreadable) {
            failure = "The launcher reported the failure " + status + ".";
        }
        outcomes.add(status);
        if (done.address() != 0) {
            pmix_event_notification_cbfunc_fn_t.invoke(
                    done, pmix_h.PMIX_EVENT_ACTION_COMPLETE(), NULL, 0, NULL, NULL, context);
        }
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public List<byte[]> allGather(byte[] own) throws InterruptedException {
        // PMIx sends all that a rank has ever put with each commit, so the last part is blanked.
        if (round > 0) {
            PmixValues.put(key(round - 1), new byte[1]);
        }
        // Ranks keep what they have read, so each part has a key of its own.
        String key = key(round++);
        PmixValues.put(key, own);
        PmixValues.check("PMIx_Commit", pmix_h.PMIx_Commit());
        int outcome = fence(collecting);
        // A fence that lacks a rank does not say which, and reading the parts does.
        List<byte[]> parts = IntStream.range(0, size)
                .mapToObj(other -> other == rank ? own : PmixValues.bytesOf(namespace, other, key, outcome == 0))
                .toList();
        requireAllCame(outcome);
        // A part may be fetched from its rank's host only now, so no rank may leave or blank it until all have read.
        barrier();
        return parts;
    }

    private static String key(long round) {
        return "doca4j." + round;
    }

    /** It carries no data, so its cost does not depend on what has been exchanged. */
    void barrier() throws InterruptedException {
        requireAllCame(fence(NULL));
    }

    private static void requireAllCame(int outcome) {
        PmixValues.check("A rank has gone: the exchange", outcome);
    }

    /** {@return 0, or the status of a fence that lacked a rank} It throws for failures that have a known cause. */
    private int fence(MemorySegment option) throws InterruptedException {
        int status = pmix_h.PMIx_Fence_nb(NULL, 0, option, option.address() == 0 ? 0 : 1, onFence, NULL);
        if (status == pmix_h.PMIX_OPERATION_SUCCEEDED()) {
            return 0;
        }
        PmixValues.check("Reaching the launcher", status);
        int outcome = outcomes.take();
        if (failure != null) {
            throw new DocaException(failure);
        }
        if (meansNoLauncher(outcome)) {
            PmixValues.check("The launcher has gone: the exchange", outcome);
        }
        if (outcome == pmix_h.PMIX_ERR_TIMEOUT()) {
            throw new DocaException(
                    "The launcher ended the exchange before all ranks had come. Slurm does so after SLURM_PMIX_TIMEOUT seconds, 300 by default: raise that in srun's environment.");
        }
        if (outcome == pmix_h.PMIX_ERR_INVALID_ARG()) {
            throw new DocaException(
                    "Some ranks made a barrier, and others made another call. All ranks must make the same calls in the same order.");
        }
        return outcome;
    }

    private static boolean meansNoLauncher(int status) {
        return status == pmix_h.PMIX_ERR_UNREACH()
                || status == pmix_h.PMIX_ERR_LOST_CONNECTION()
                || status == pmix_h.PMIX_ERR_LOST_CONNECTION_TO_SERVER();
    }

    @Override
    public Optional<String> failure() {
        return Optional.ofNullable(failure);
    }

    @Override
    public void abort(String reason) {
        Thread request = Daemons.start("job-abort", () -> {
            try (Arena arena = Arena.ofConfined()) {
                // If this fails, the launcher still ends the job when this rank exits without having left it.
                var _ = pmix_h.PMIx_Abort(1, arena.allocateFrom(reason), NULL, 0);
            }
        });
        Daemons.join(request, WAIT_FOR_ABORT.toNanos());
    }

    /** Tells the launcher that this rank's end is no failure. No exchange may be running. */
    void leave() {
        if (pmix_h.PMIx_Finalize(NULL, 0) == 0) {
            lent.close();
        }
    }
}
