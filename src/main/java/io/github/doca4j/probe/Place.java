package io.github.doca4j.probe;

import java.util.List;

/**
 * Where the checks run.
 *
 * @param device a PCI address or an IB name, or empty for the first device with a DPA
 * @param rdmaDevice the same for RDMA, or empty to have one chosen
 * @param cable two spare ports that a cable joins, or none
 */
public record Place(String device, String rdmaDevice, int gidIndex, List<String> cable) {}
