package io.github.doca4j;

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
        int availableExecutionUnits) {}
