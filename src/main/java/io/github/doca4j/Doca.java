package io.github.doca4j;

import static java.util.Objects.requireNonNull;

import io.github.doca4j.internal.CallLock;
import io.github.doca4j.internal.Internals;
import io.github.doca4j.internal.Node;
import io.github.doca4j.internal.Teardown;
import io.github.doca4j.internal.load.Loader;
import io.github.doca4j.internal.log.HostLog;
import io.github.doca4j.internal.log.Logs;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** The outermost {@link Scope}, and the way to devices. One that is left open is closed when the JVM exits. */
public final class Doca extends Scope {
    private final Backend backend;

    private Doca(Node node, Backend backend) {
        super(node);
        this.backend = backend;
    }

    /**
     * Opens a scope, and loads the backend if this is the first use.
     *
     * @throws DocaLoadException if no backend can be loaded
     */
    public static Doca open() {
        if (!Loader.isLoaded()) {
            Logs.prepareInBackground();
        }
        // A bad setting must fail here, and not when it is time to close.
        var _ = Teardown.defaultDeadline();
        Backend backend = Backend.current();
        HostLog.connect();
        return Node.create("Doca", null, new CallLock(), List.of(), node -> {
            Doca doca = new Doca(node, backend);
            OpenScopes.add(doca, node);
            return doca;
        });
    }

    /** {@return what is behind the DOCA API in this JVM} */
    public Backend backend() {
        return backend;
    }

    /** {@return the devices of this machine, with or without a DPA} */
    public List<DeviceInfo> devices() {
        return withDevices(listed -> new DeviceList(listed.keySet()));
    }

    /**
     * Opens the first physical function that has a DPA.
     *
     * @throws DocaException if there is none
     */
    public Device dpaDevice() {
        return openFirst(
                DeviceInfo::canStartDpa,
                "No device can start a DPA context. That needs a physical function of a BlueField-3 or of a ConnectX-7 or later, in a mode that lets this side use the DPA.");
    }

    /**
     * Opens a device by its IB name, such as {@code mlx5_0}, or by its PCI address, with or without the domain. Where
     * functions share an address, it takes the physical one.
     *
     * @throws DocaException if there is no such device
     */
    public Device device(String nameOrAddress) {
        requireNonNull(nameOrAddress, "nameOrAddress");
        return openFirst(
                info -> info.isNamed(nameOrAddress), "No device has the name or PCI address '" + nameOrAddress + "'.");
    }

    /** Opens one of the {@link #devices()}. */
    public Device device(DeviceInfo info) {
        return openFirst(info::equals, "The device " + info.ibName() + " is no longer there.");
    }

    private Device openFirst(Predicate<DeviceInfo> wanted, String otherwise) {
        return withDevices(listed -> {
            DeviceInfo best = null;
            for (DeviceInfo info : listed.keySet()) {
                if (wanted.test(info) && (best == null || info.functionType().compareTo(best.functionType()) < 0)) {
                    best = info;
                }
            }
            if (best == null) {
                throw new DocaException(otherwise + " " + describe(listed.keySet()));
            }
            return Device.open(this, best, requireNonNull(listed.get(best)));
        });
    }

    private String describe(Set<DeviceInfo> devices) {
        return devices.isEmpty()
                ? "The " + backend
                        + " backend lists no devices at all. On hardware, check the driver with doca_caps --list-devs."
                : "The " + backend + " backend lists:\n" + DeviceInfo.table(devices);
    }

    private <T> T withDevices(Function<Map<DeviceInfo, MemorySegment>, T> action) {
        return Node.touchingDevices(() -> {
            try (DeviceListing listing = new DeviceListing(Internals.node(this))) {
                return action.apply(listing.read());
            }
        });
    }

    @Override
    protected String details() {
        return backend.toString();
    }
}
