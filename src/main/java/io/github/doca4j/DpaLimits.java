package io.github.doca4j;

import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_get_core_num;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_get_kernel_max_run_time;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_get_max_threads_per_kernel;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_get_num_eus_per_core;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_get_total_num_eus_available;

import io.github.doca4j.internal.Node;
import io.github.doca4j.internal.Out;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;

/**
 * What a context's device allows.
 *
 * @param maxThreadsPerLaunch the most threads that one launch can have
 * @param maxKernelRunTime how long a kernel may run before the watchdog ends its context
 * @param cores the number of DPA cores
 * @param executionUnitsPerCore the hardware threads of each core
 * @param availableExecutionUnits how many of them this device may use
 */
public record DpaLimits(
        int maxThreadsPerLaunch,
        Duration maxKernelRunTime,
        int cores,
        int executionUnitsPerCore,
        int availableExecutionUnits) {

    static DpaLimits read(Node context) {
        MemorySegment dpa = context.pointer();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment threads = Out.cell(arena);
            MemorySegment seconds = Out.cell(arena);
            MemorySegment cores = Out.cell(arena);
            MemorySegment perCore = Out.cell(arena);
            MemorySegment available = Out.cell(arena);
            context.check("doca_dpa_get_max_threads_per_kernel", doca_dpa_get_max_threads_per_kernel(dpa, threads));
            context.check("doca_dpa_get_kernel_max_run_time", doca_dpa_get_kernel_max_run_time(dpa, seconds));
            context.check("doca_dpa_get_core_num", doca_dpa_get_core_num(dpa, cores));
            context.check("doca_dpa_get_num_eus_per_core", doca_dpa_get_num_eus_per_core(dpa, perCore));
            context.check("doca_dpa_get_total_num_eus_available", doca_dpa_get_total_num_eus_available(dpa, available));
            return new DpaLimits(
                    (int) Out.read(threads),
                    Duration.ofSeconds(Out.read(seconds)),
                    (int) Out.read(cores),
                    (int) Out.read(perCore),
                    (int) Out.read(available));
        }
    }
}
