package io.github.doca4j.demo;

import io.github.doca4j.Device;
import io.github.doca4j.Dpa;
import io.github.doca4j.rdma.RdmaPort;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where a demo's RDMA runs. Without a device's name, it runs where the DPA does or, on the Arm side, on an SF. */
public record Network(@Nullable String deviceName, int gidIndex) {
    Optional<Device> device(Device dpaDevice) {
        return Optional.ofNullable(deviceName).map(dpaDevice.doca()::device);
    }

    RdmaPort openPort(Dpa dpa) {
        return device(dpa.device()).map(chosen -> RdmaPort.open(dpa, chosen)).orElseGet(() -> RdmaPort.open(dpa));
    }
}
