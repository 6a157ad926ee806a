package io.github.doca4j.demo;

import io.github.doca4j.Device;

/** The demos, each of which checks the DPA's result against Java's. */
public enum Demo {
    LAUNCH,
    THREADS,
    STREAM,
    UPGRADE,
    RDMA,
    COLLECTIVES,
    COMCH,
    VERBS,
    GPI,
    PACKETS,
    KV;

    public void run(Device device, Network network) {
        switch (this) {
            case LAUNCH -> LaunchDemo.run(device);
            case THREADS -> ThreadsDemo.run(device);
            case STREAM -> StreamDemo.run(device);
            case UPGRADE -> UpgradeDemo.run(device);
            case RDMA -> RdmaDemo.run(device, network);
            case COLLECTIVES -> CollectivesDemo.run(device, network);
            case COMCH -> ComchDemo.run(device);
            case VERBS -> VerbsDemo.run(device, network);
            case GPI -> GpiDemo.run(device, network);
            case PACKETS -> PacketsDemo.run(device);
            case KV -> KvDemo.run(device, network);
        }
    }
}
