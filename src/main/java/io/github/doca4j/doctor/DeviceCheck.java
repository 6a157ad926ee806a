package io.github.doca4j.doctor;

import io.github.doca4j.Device;
import io.github.doca4j.DeviceInfo;
import io.github.doca4j.Doca;
import io.github.doca4j.DocaException;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaLimits;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Lists the devices, and opens the one for the smoke test. */
final class DeviceCheck {
    static final String PARTITION_ADVICE =
            "From the host, a BlueField's function has no execution units until dpaeumgmt, on the card's Arm side, gives it an execution-unit partition, or the card is in NIC mode.";

    private static final String CHECK = "devices";

    private DeviceCheck() {}

    static Optional<Device> run(Doca doca, Function<Doca, Device> choice, Notes notes) {
        try {
            List<DeviceInfo> devices = doca.devices();
            devices.forEach(info -> notes.devices.put(info, fields(info)));
            if (devices.isEmpty()) {
                notes.add(
                        CHECK,
                        Finding.Status.FAILED,
                        "DOCA lists no device",
                        "Check that lspci shows the adapter, that the mlx5_ib driver is loaded, and that doca_caps --list-devs lists it. A container needs /dev/infiniband.");
            } else if (devices.stream().noneMatch(DeviceInfo::supportsDpa)) {
                notes.add(
                        CHECK,
                        Finding.Status.FAILED,
                        "no device has a DPA\n" + DeviceInfo.table(devices),
                        "Use a BlueField-3, or a ConnectX-7 or later; a BlueField-2 has no DPA. If this is one of those, check that its firmware fits the DOCA release, and that its mode lets this side use the DPA. "
                                + PARTITION_ADVICE);
            } else {
                Device device = choice.apply(doca);
                notes.add(Finding.ok(CHECK, DeviceInfo.table(devices)));
                return Optional.of(device);
            }
        } catch (DocaException e) {
            notes.fail(
                    CHECK,
                    e,
                    "Choose a physical function that has a DPA, and check that this user may open /dev/infiniband.");
        }
        return Optional.empty();
    }

    private static Map<String, Object> fields(DeviceInfo info) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("name", info.ibName());
        fields.put("pciAddress", info.pciAddress());
        fields.put("interface", info.interfaceName());
        fields.put("functionType", info.functionType());
        fields.put("supportsDpa", info.supportsDpa());
        fields.put("armSide", info.isArmSide());
        fields.put("maxEventChannels", info.maxEventChannels());
        fields.put("maxCompletionsPerEventChannel", info.maxCompletionsPerEventChannel());
        info.maxKernelRunTime().ifPresent(time -> fields.put("maxKernelSeconds", time.toSeconds()));
        return fields;
    }

    /** DOCA tells these only of a started context. */
    static void noteLimits(Dpa dpa, Notes notes) {
        DpaLimits limits = dpa.limits();
        DeviceInfo info = dpa.device().info();
        Map<String, Object> fields = notes.devices.computeIfAbsent(info, DeviceCheck::fields);
        fields.put("maxKernelSeconds", limits.maxKernelRunTime().toSeconds());
        fields.put("maxThreadsPerLaunch", limits.maxThreadsPerLaunch());
        fields.put("cores", limits.cores());
        fields.put("executionUnitsPerCore", limits.executionUnitsPerCore());
        fields.put("availableExecutionUnits", limits.availableExecutionUnits());
        notes.add(Finding.ok(
                "limits",
                "%s: %s threads a launch, %s s a kernel, %s cores of %s execution units, %s units available"
                        .formatted(
                                info.ibName(),
                                limits.maxThreadsPerLaunch(),
                                limits.maxKernelRunTime().toSeconds(),
                                limits.cores(),
                                limits.executionUnitsPerCore(),
                                limits.availableExecutionUnits())));
    }
}
