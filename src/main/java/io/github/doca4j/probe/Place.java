package io.github.doca4j.probe;

/**
 * Where the checks run.
 *
 * @param device a PCI address or an IB name, or empty for the first device with a DPA
 * @param rdmaDevice the same for RDMA, or empty to have one chosen
 */
public record Place(String device, String rdmaDevice, int gidIndex) {}
