package io.github.doca4j;

/** One record from {@code doca_dpa_dev_trace}: its five arguments, in order. */
public record DeviceTrace(long arg1, long arg2, long arg3, long arg4, long arg5) {}
