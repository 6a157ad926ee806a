package io.github.doca4j;

import static java.util.Objects.requireNonNull;

import io.github.doca4j.internal.context.ExitHook;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.internal.own.Teardown;
import io.github.doca4j.internal.sdk.HostLog;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** The outermost {@link Scope}, and the way to devices. One that is left open ends with the process. */
public final class Doca extends Scope {
    private final Backend backend;

    private Doca(Setup setup, Backend backend) {
        super(setup);
        this.backend = backend;
    }

    /**
     * Opens a scope, and loads the backend if this is the first use.
     *
     * @throws DocaLoadException if no backend can be loaded
     */
    public static Doca open() {
        // A bad setting must fail here, and not when it is time to close.
        var _ = Teardown.defaultDeadline();
        Backend backend = Backend.current();
        HostLog.connect();
        return Setup.create("Doca", List.of(), setup -> {
            setup.onCloseRun(HostLog::disconnect);
            setup.afterClose(HostLog::flush);
            ExitHook.keepUntilClosed(setup);
            return new Doca(setup, backend);
        });
    }

    /** {@return what is behind the DOCA API in this JVM} */
    public Backend backend() {
        return backend;
    }

    /** {@return the devices of this machine, with or without a DPA} */
    public List<DeviceInfo> devices() {
        return withDevices(listed -> new PrintableDevices(listed.keySet()));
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
        try (NativeDeviceList listing = new NativeDeviceList(Internals.node(this))) {
            return action.apply(listing.read());
        }
    }

    @Override
    protected String details() {
        return backend.toString();
    }
}
