package io.github.doca4j.flowperf;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/**
 * The settings of one run, which are valid once constructed.
 *
 * @param numOperations for each iteration, over all workers
 * @param numTables for each worker
 */
public record Workload(
        Operation operation,
        long numOperations,
        int numIterations,
        int burstSize,
        int queueSize,
        int completionThreshold,
        int numTables,
        int tableSize,
        int workers,
        HashAlgorithm hashAlgorithm,
        WorkPolicy workPolicy,
        PipelinePolicy pipelinePolicy,
        boolean warmup) {
    private static final int MAX_WORKERS = 8;
    private static final long MAX_OPERATIONS = 1_000_000_000_000L;
    private static final int MAX_ITERATIONS = 100_000;
    private static final int MAX_QUEUE_SIZE = 1 << 16;
    /** The host's copy of one worker's tables must fit in an array. */
    private static final int MAX_ENTRIES = 1 << 28;

    private static final int SHORT_ROUND = 1024;

    /** What the workers do to entries. */
    public enum Operation {
        UPDATE,
        DISABLE_ENABLE;

        @Override
        public String toString() {
            return spell(this);
        }
    }

    /** How a packet picks its entry. */
    public enum HashAlgorithm {
        RANDOM,
        IDENTITY
    }

    /** The order in which a worker visits entries. */
    public enum WorkPolicy {
        SEQUENTIAL,
        RANDOM
    }

    /** Whether an entry holds its path, or points to a resource that does. */
    public enum PipelinePolicy {
        ENTRIES,
        RESOURCES
    }

    /** @throws RefusedException if they break a rule */
    public Workload {
        requireRange("--workers", workers, MAX_WORKERS);
        requireRange("--num-operations", numOperations, MAX_OPERATIONS);
        requireRange("--num-iterations", numIterations, MAX_ITERATIONS);
        require(numTables >= 1, "--num-tables must be at least 1, not " + numTables + ".");
        require(tableSize >= 1, "--table-size must be at least 1, not " + tableSize + ".");
        long entries = (long) numTables * tableSize;
        require(
                entries <= MAX_ENTRIES,
                "The tables exceed memory: a worker can have %s entries, and --num-tables x --table-size is %s. Lower one of them."
                        .formatted(MAX_ENTRIES, entries));
        require(
                queueSize >= 1 && queueSize <= MAX_QUEUE_SIZE && Integer.bitCount(queueSize) == 1,
                "--queue-size must be a power of two from 1 to %s, not %s.".formatted(MAX_QUEUE_SIZE, queueSize));
        requireCompletes("--burst-size", burstSize, queueSize, "the burst is flushed");
        requireCompletes("--completion-threshold", completionThreshold, queueSize, "the threshold is reached");
        require(
                entries % burstSize == 0,
                "--burst-size must divide --num-tables x --table-size, and %s does not divide %s x %s = %s."
                        .formatted(burstSize, numTables, tableSize, entries));
        require(
                numOperations >= workers,
                "--num-operations counts over all workers, so it must be at least --workers (%s), not %s."
                        .formatted(workers, numOperations));
        require(
                hashAlgorithm != HashAlgorithm.IDENTITY || operation != Operation.DISABLE_ENABLE,
                "--hash-algorithm identity cannot be combined with --operation disable-enable, since an identity table cannot disable entries. Use random, or update.");
    }

    private static void requireRange(String option, long value, long most) {
        require(value >= 1 && value <= most, "%s must be from 1 to %s, not %s.".formatted(option, most, value));
    }

    private static void requireCompletes(String option, int value, int queueSize, String event) {
        require(value >= 1, "%s %s could never complete. It must be at least 1.".formatted(option, value));
        require(
                value <= queueSize,
                "%s %s could never complete: the queue is full before %s. It must be at most --queue-size (%s)."
                        .formatted(option, value, event, queueSize));
    }

    private static void require(boolean holds, String rule) {
        if (!holds) {
            throw new RefusedException(rule);
        }
    }

    static String spell(Enum<?> choice) {
        return choice.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    int entriesPerWorker() {
        return numTables * tableSize;
    }

    long tableBytes() {
        int words = ExpectedTables.WORDS_PER_ENTRY + (pipelinePolicy == PipelinePolicy.RESOURCES ? 1 : 0);
        return (long) workers * entriesPerWorker() * words * Long.BYTES;
    }

    /** {@return the length of a warm-up or a smoke run} */
    long shortRound() {
        return Math.min(numOperations, SHORT_ROUND);
    }

    /** {@return the values under their names in JSON, in the order in which they are shown} */
    Map<String, Object> parameters() {
        Map<String, Object> values = new LinkedHashMap<>();
        values.put("operation", spell(operation));
        values.put("num_operations", numOperations);
        values.put("num_iterations", numIterations);
        values.put("burst_size", burstSize);
        values.put("queue_size", queueSize);
        values.put("completion_threshold", completionThreshold);
        values.put("num_tables", numTables);
        values.put("table_size", tableSize);
        values.put("workers", workers);
        values.put("hash_algorithm", spell(hashAlgorithm));
        values.put("work_policy", spell(workPolicy));
        values.put("pipeline_policy", spell(pipelinePolicy));
        values.put("warmup", warmup);
        return values;
    }
}
