package io.github.doca4j;

import static io.github.doca4j.raw.doca_dev_h.DOCA_DEVINFO_IBDEV_NAME_SIZE;
import static io.github.doca4j.raw.doca_dev_h.DOCA_DEVINFO_IFACE_NAME_SIZE;
import static io.github.doca4j.raw.doca_dev_h.DOCA_DEVINFO_PCI_ADDR_SIZE;
import static io.github.doca4j.raw.doca_dev_h.doca_devinfo_get_ibdev_name;
import static io.github.doca4j.raw.doca_dev_h.doca_devinfo_get_iface_name;
import static io.github.doca4j.raw.doca_dev_h.doca_devinfo_get_pci_addr_str;
import static io.github.doca4j.raw.doca_dev_h.doca_devinfo_get_pci_func_type;
import static io.github.doca4j.raw.doca_dev_h.doca_devinfo_rep_cap_is_filter_net_supported;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_cap_event_channel_is_supported;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_cap_get_max_kernel_time_alive_supported;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_cap_get_max_num_completions_per_event_channel;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_cap_get_max_num_event_channels;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_cap_is_supported;
import static io.github.doca4j.raw.doca_types_h.DOCA_PCI_FUNC_TYPE_PF;
import static io.github.doca4j.raw.doca_types_h.DOCA_PCI_FUNC_TYPE_SF;
import static io.github.doca4j.raw.doca_types_h.DOCA_PCI_FUNC_TYPE_VF;
import static java.util.stream.Collectors.joining;

import io.github.doca4j.internal.sdk.Out;
import io.github.doca4j.internal.sdk.Status;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Collection;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A device's names and capabilities, as they were when it was listed. */
public final class DeviceInfo {
    /** The kind of PCI function. */
    public enum FunctionType {
        /** A physical function, on which a DPA context can start. */
        PF,
        /** DOCA 3.0 cannot tell. */
        UNKNOWN,
        /** A virtual function, which a context reaches by {@link Dpa#extend}. */
        VF,
        /** A scalable function, which a context reaches by {@link Dpa#extend}. */
        SF
    }

    private final String pciAddress;
    private final String ibName;
    private final String interfaceName;
    private final FunctionType functionType;
    private final boolean supportsDpa;
    private final boolean isArmSide;
    private final @Nullable Duration maxKernelRunTime;
    private final int maxEventChannels;
    private final int maxCompletionsPerEventChannel;

    /** One odd adapter, or an older release, must not keep the other devices from being listed. */
    private DeviceInfo(MemorySegment entry, Arena arena) {
        Backend doca = Backend.current();
        int ibSize = DOCA_DEVINFO_IBDEV_NAME_SIZE();
        MemorySegment out = Out.textCell(arena, ibSize);
        Status.check("doca_devinfo_get_ibdev_name", doca_devinfo_get_ibdev_name(entry, out, ibSize));
        ibName = out.getString(0);

        out = Out.textCell(arena, DOCA_DEVINFO_PCI_ADDR_SIZE());
        pciAddress = doca.has("doca_devinfo_get_pci_addr_str") && doca_devinfo_get_pci_addr_str(entry, out) == 0
                ? out.getString(0)
                : "";
        int interfaceSize = DOCA_DEVINFO_IFACE_NAME_SIZE();
        out = Out.textCell(arena, interfaceSize);
        interfaceName =
                doca.has("doca_devinfo_get_iface_name") && doca_devinfo_get_iface_name(entry, out, interfaceSize) == 0
                        ? out.getString(0)
                        : "";
        out = Out.cell(arena);
        functionType = doca.has("doca_devinfo_get_pci_func_type") && doca_devinfo_get_pci_func_type(entry, out) == 0
                ? functionType(Out.read(out))
                : FunctionType.UNKNOWN;
        out = Out.cell(arena);
        isArmSide = doca.has("doca_devinfo_rep_cap_is_filter_net_supported")
                && doca_devinfo_rep_cap_is_filter_net_supported(entry, out) == 0
                && Out.read(out) != 0;

        supportsDpa = doca_dpa_cap_is_supported(entry) == 0;
        out = Out.cell(arena);
        maxKernelRunTime = supportsDpa
                        && doca.has("doca_dpa_cap_get_max_kernel_time_alive_supported")
                        && doca_dpa_cap_get_max_kernel_time_alive_supported(entry, out) == 0
                ? Duration.ofSeconds(Out.read(out))
                : null;
        boolean hasChannels = supportsDpa
                && doca.has("doca_dpa_cap_event_channel_is_supported")
                && doca_dpa_cap_event_channel_is_supported(entry) == 0;
        out = Out.cell(arena);
        maxEventChannels = hasChannels
                        && doca.has("doca_dpa_cap_get_max_num_event_channels")
                        && doca_dpa_cap_get_max_num_event_channels(entry, out) == 0
                ? (int) Out.read(out)
                : 0;
        out = Out.cell(arena);
        maxCompletionsPerEventChannel = hasChannels
                        && doca.has("doca_dpa_cap_get_max_num_completions_per_event_channel")
                        && doca_dpa_cap_get_max_num_completions_per_event_channel(entry, out) == 0
                ? (int) Out.read(out)
                : 0;
    }

    static DeviceInfo read(MemorySegment entry) {
        try (Arena arena = Arena.ofConfined()) {
            return new DeviceInfo(entry, arena);
        }
    }

    private static FunctionType functionType(long type) {
        return type == DOCA_PCI_FUNC_TYPE_PF()
                ? FunctionType.PF
                : type == DOCA_PCI_FUNC_TYPE_VF()
                        ? FunctionType.VF
                        : type == DOCA_PCI_FUNC_TYPE_SF() ? FunctionType.SF : FunctionType.UNKNOWN;
    }

    /** {@return the address with its domain, such as 0000:03:00.0, or an empty string if it has none} */
    public String pciAddress() {
        return pciAddress;
    }

    /** {@return the RDMA name, such as mlx5_0} */
    public String ibName() {
        return ibName;
    }

    /** {@return the network interface, or an empty string if it has none} */
    public String interfaceName() {
        return interfaceName;
    }

    /** {@return the kind of PCI function} */
    public FunctionType functionType() {
        return functionType;
    }

    /** {@return whether DOCA says that it can use a DPA} */
    public boolean supportsDpa() {
        return supportsDpa;
    }

    /** {@return whether this is a port seen from the DPU's own Arm side, where RDMA must run on an SF} */
    public boolean isArmSide() {
        return isArmSide;
    }

    /** {@return how long a kernel may run, if the release tells without a context; see {@link Dpa#limits()}} */
    public Optional<Duration> maxKernelRunTime() {
        return Optional.ofNullable(maxKernelRunTime);
    }

    /** {@return how many threads of a context can have an event channel; 0 if the device or release has none} */
    public int maxEventChannels() {
        return maxEventChannels;
    }

    /** {@return how many completions one event channel can serve} */
    public int maxCompletionsPerEventChannel() {
        return maxCompletionsPerEventChannel;
    }

    boolean canStartDpa() {
        return supportsDpa && (functionType == FunctionType.PF || functionType == FunctionType.UNKNOWN);
    }

    boolean isNamed(String name) {
        return name.equals(ibName)
                || (!pciAddress.isEmpty()
                        && (name.equalsIgnoreCase(pciAddress)
                                || name.equalsIgnoreCase(pciAddress.substring(pciAddress.indexOf(':') + 1))));
    }

    /** {@return the devices as aligned rows under a heading} */
    public static String table(Collection<DeviceInfo> devices) {
        String row = "%-10s %-13s %-8s %-4s %s";
        return Stream.concat(
                        Stream.of(row.formatted("NAME", "PCI", "TYPE", "DPA", "INTERFACE")),
                        devices.stream()
                                .map(device -> row.formatted(
                                        device.ibName,
                                        device.pciAddress,
                                        device.functionType,
                                        device.supportsDpa ? "yes" : "no",
                                        device.interfaceName)))
                .collect(joining("\n"));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DeviceInfo info && ibName.equals(info.ibName) && pciAddress.equals(info.pciAddress);
    }

    @Override
    public int hashCode() {
        return ibName.hashCode();
    }

    @Override
    public String toString() {
        return "%s (%s, %s, %s)".formatted(ibName, pciAddress, functionType, supportsDpa ? "DPA" : "no DPA");
    }
}
