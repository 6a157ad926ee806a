package io.github.doca4j.flowperf;

/** The work of a run as the DPA itself counted it, over all workers and with the warm-up. */
record Counters(long requests, long bursts, long polls, long activations) {}
