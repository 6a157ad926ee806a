package io.github.doca4j.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose where RDMA runs. */
final class NetworkOptions {
    @Option(
            names = "--rdma-device",
            paramLabel = "DEVICE",
            description = "The function for RDMA. The default is --device or, on the DPU's Arm side, an SF.")
    @Nullable
    String device;

    @Option(names = "--gid-index", paramLabel = "N", description = "The GID for RDMA. The default is 0.")
    int gidIndex;
}
