package io.github.doca4j.bench;

import java.util.List;
import java.util.stream.Stream;

/** A result that the project reports, most with a target. */
record Figure(String key, double value, Bound bound, double target) {
    enum Bound {
        AT_MOST,
        AT_LEAST,
        NONE
    }

    Figure {
        value = Math.round(value * 100) / 100.0;
    }

    boolean holds() {
        return switch (bound) {
            case AT_MOST -> value <= target;
            case AT_LEAST -> value >= target;
            case NONE -> true;
        };
    }

    String verdict() {
        return bound == Bound.NONE
                ? ""
                : "%9s  %s".formatted((bound == Bound.AT_MOST ? "<= " : ">= ") + target, holds() ? "holds" : "MISSED");
    }

    private static Figure reported(String key, double value) {
        return new Figure(key, value, Bound.NONE, Double.NaN);
    }

    private static Figure atMost(String key, double value, double target) {
        return new Figure(key, value, Bound.AT_MOST, target);
    }

    private static Figure atLeast(String key, double value, double target) {
        return new Figure(key, value, Bound.AT_LEAST, target);
    }

    private static double most(Samples samples, String suffix, String... names) {
        return Stream.of(names)
                .mapToDouble(name -> samples.median(name + suffix))
                .max()
                .orElseThrow();
    }

    static List<Figure> of(Samples samples) {
        double bytes = most(samples, ".bytes", "rpc.ours", "access.eventSetAndGet", "access.copyUpAndDown");
        double streamBytes = most(samples, ".bytes", "stream.pipelined", "stream.single");
        double streamCalls = most(samples, "CallsPerMillion", "stream.pipelined", "stream.single") / 1e6;
        double jniSpeedup = 2 * samples.ratio("rpc.bareJni", "rpc.twoThreadsJni");
        return List.of(
                atMost("rpc_vs_checked_jni", samples.ratio("rpc.ours", "rpc.checkedJni"), 2.5),
                reported("rpc_vs_bare_jni", samples.ratio("rpc.ours", "rpc.bareJni")),
                atMost("rpc_vs_jna", samples.ratio("rpc.ours", "rpc.jna"), 0.2),
                reported("launch_vs_checked_jni", samples.ratio("launch.ours", "launch.checkedJni")),
                // Rounding drops the few bytes that JMH itself allocates in millions of calls.
                reported("rpc_bytes_per_op", Math.rint(bytes * 10) / 10),
                atLeast("stream_speedup_vs_c_rpc", samples.ratio("stream.rpcC", "stream.pipelined"), 8),
                atLeast("stream_vs_c_ring", samples.ratio("stream.ringC", "stream.pipelined"), 0.8),
                atMost("stream_calls_per_request", streamCalls, 0.01),
                atMost("stream_bytes_per_op", Math.rint(streamBytes * 10) / 10, 0),
                atMost("stream_latency_vs_c_rpc", samples.ratio("stream.single", "stream.rpcC"), 50),
                atMost("stream_idle_cpu_percent", samples.median("stream.idlePercent"), 5),
                atMost("stats_overhead_percent", samples.median("statistics.lostPercent"), 2),
                atMost("roundtrip_vs_c", samples.ratio("emulator.roundTrip", "emulator.roundTripC"), 1.05),
                atMost("rdma_write_vs_c", samples.ratio("emulator.write", "emulator.writeC"), 1.1),
                atMost("rdma_pipelined_vs_c", samples.ratio("emulator.pipelined", "emulator.pipelinedC"), 1.2),
                atMost("copy_vs_c", samples.ratio("emulator.copy", "emulator.copyC"), 1.05),
                atLeast("packets_vs_c_loop", samples.ratio("packets.loopC", "packets.handler"), 0.9),
                atMost("packet_calls_per_frame", samples.median("packets.callsPerMillion") / 1e6, 0.01),
                atMost("packet_bytes_per_frame", Math.rint(samples.median("packets.toHost.bytes") * 10) / 10, 0),
                atMost("replay_vs_tcpdump", samples.ratio("replay.millis", "replay.tcpdumpMillis"), 20),
                atLeast(
                        "two_contexts_speedup",
                        2 * samples.ratio("rpc.ours", "rpc.twoThreads"),
                        Math.round(90 * jniSpeedup) / 100.0),
                reported("two_contexts_speedup_bare_jni", jniSpeedup),
                // Ten times as many would cost ten times as much each if the cost grew with the number alive.
                atMost("create_close_100k_vs_10k", samples.ratio("createAndClose.100000", "createAndClose.10000"), 1.5),
                atMost("scope_close_100k_vs_10k", samples.ratio("closeScope.100000", "closeScope.10000"), 1.5),
                atMost("linked_close_60k_vs_6k", samples.ratio("closeLinked.60000", "closeLinked.6000"), 15),
                atMost("large_copy_extra_mib", samples.median("largeCopy.extraMebibytes"), 16),
                atMost("gc_during_rpc_ms", samples.median("collection.millis"), 100),
                atMost("long_wait_cpu_percent", samples.median("wait.percent"), 5),
                atMost("idle_cpu_percent", samples.median("idle.percent"), 5),
                atMost("start_vs_empty_java", samples.ratio("start.firstResultMillis", "start.emptyMillis"), 12),
                reported(
                        "start_with_log4j_core_vs_empty_java",
                        samples.ratio("start.withLog4jCoreMillis", "start.emptyMillis")),
                atMost("emulator_rpc_vs_ping_pong", samples.ratio("emulator.rpc", "emulator.pingPong"), 3),
                atMost("strict_vs_unchecked", samples.ratio("histogram.strict", "histogram.unchecked"), 4),
                atMost("barrier_1000th_vs_10th", samples.ratio("barrier.1000th", "barrier.10th"), 1.5),
                reported("edit_to_result_vs_cc", samples.ratio("edit.toResultMillis", "edit.ccMillis")),
                reported("strict_bytes_per_heap_byte", samples.median("histogram.strictBytesPerHeapByte")),
                reported("strict_mib_after_free", samples.median("histogram.strictFreedMebibytes")));
    }
}
