package io.github.doca4j.flowperf;

import io.github.doca4j.Backend;
import io.github.doca4j.Device;
import io.github.doca4j.DeviceInfo;
import io.github.doca4j.DeviceInfo.FunctionType;
import io.github.doca4j.Doca;
import io.github.doca4j.DocaException;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The devices of a run, checked against the rules of NVIDIA's tool.
 *
 * @param owner the physical function on which the DPA context starts; the active device, unless that is a VF
 */
public record Ports(Device active, Device owner, @Nullable Device passive) {
    /**
     * Opens the devices. Without a name, the active one is the first with a DPA.
     *
     * @throws RefusedException if a choice breaks a rule
     * @throws DocaException if a device is missing or has no DPA
     */
    public static Ports open(Doca doca, @Nullable String activeName, @Nullable String passiveName) {
        List<DeviceInfo> listed = doca.devices();
        if (!listed.isEmpty() && listed.stream().noneMatch(DeviceInfo::supportsDpa)) {
            throw noDpa("No device here has a DPA.");
        }
        Device active = activeName == null ? doca.dpaDevice() : doca.device(activeName);
        DeviceInfo info = active.info();
        refuseScalable("--device", info, listed);
        List<DeviceInfo> ports = listed.stream()
                .filter(other -> bus(other).equals(bus(info))
                        && other.functionType() != FunctionType.VF
                        && !isScalable(other, listed))
                .toList();
        DeviceInfo owner = info.functionType() == FunctionType.VF
                ? ports.stream()
                        .filter(DeviceInfo::supportsDpa)
                        .findFirst()
                        .orElseThrow(() -> noDpa("The VF " + info.ibName()
                                + " needs a physical function with a DPA on its board, and none is listed."))
                : info;
        if (!info.supportsDpa()) {
            throw noDpa(info + " has no DPA.");
        }
        if (passiveName != null && ports.size() < 2) {
            throw new RefusedException("--passive-device needs a board with two ports, and that of " + info.ibName()
                    + " has one port. Leave the option out.");
        }
        Device passive = passiveName == null ? null : doca.device(passiveName);
        if (passive != null) {
            refuseScalable("--passive-device", passive.info(), listed);
            if (passive.info().equals(info)) {
                throw new RefusedException("--passive-device must differ from the active device, " + info.ibName()
                        + ". Name the other port.");
            }
        }
        return new Ports(active, owner.equals(info) ? active : doca.device(owner), passive);
    }

    private static DocaException noDpa(String finding) {
        return new DocaException(
                finding
                        + " flow-dpa-perf needs a BlueField-3, or a ConnectX-7 or later; a BlueField-2 or an older adapter cannot run it.");
    }

    private static void refuseScalable(String option, DeviceInfo info, List<DeviceInfo> listed) {
        if (isScalable(info, listed)) {
            throw new RefusedException(option + " must be a PF or a VF, and " + info.ibName()
                    + " is an SF (scalable function). Name its PF, " + info.pciAddress() + ".");
        }
    }

    /** DOCA 3.0 does not tell the type, but an SF has the address of its PF, which is listed first. */
    private static boolean isScalable(DeviceInfo info, List<DeviceInfo> listed) {
        return info.functionType() == FunctionType.SF
                || (info.functionType() == FunctionType.UNKNOWN
                        && listed.stream()
                                .takeWhile(other -> !other.equals(info))
                                .anyMatch(other -> other.pciAddress().equals(info.pciAddress())));
    }

    /** DOCA does not say which functions share a board. They share a PCI bus. */
    private static String bus(DeviceInfo info) {
        return info.pciAddress().replaceFirst(":[^:]*$", "");
    }

    Backend backend() {
        return active.doca().backend();
    }

    /** Starts a context for the active device. Closing its {@link Dpa#base} ends it. */
    Dpa startDpa(DpaApp app) {
        Dpa base = owner.startDpa(app);
        return owner.equals(active) ? base : base.extend(active);
    }
}
