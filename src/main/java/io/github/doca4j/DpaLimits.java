package io.github.doca4j;

import io.github.doca4j.internal.context.Context;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.raw.doca_dpa_h;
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

    static DpaLimits read(Context context) {
        Node dpa = context.base();
        return new DpaLimits(
                context.maxThreadsPerLaunch(),
                context.maxKernelRunTime(),
                (int) dpa.query("doca_dpa_get_core_num", doca_dpa_h::doca_dpa_get_core_num),
                (int) dpa.query("doca_dpa_get_num_eus_per_core", doca_dpa_h::doca_dpa_get_num_eus_per_core),
                (int) dpa.query(
                        "doca_dpa_get_total_num_eus_available", doca_dpa_h::doca_dpa_get_total_num_eus_available));
    }
}
