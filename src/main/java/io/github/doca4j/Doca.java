package io.github.doca4j;

import static io.github.doca4j.raw.doca_dev_h.doca_devinfo_create_list;
import static io.github.doca4j.raw.doca_dev_h.doca_devinfo_destroy_list;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.util.Objects.requireNonNull;

import io.github.doca4j.internal.CallLock;
import io.github.doca4j.internal.Internals;
import io.github.doca4j.internal.Node;
import io.github.doca4j.internal.Status;
import io.github.doca4j.internal.Teardown;
import io.github.doca4j.internal.load.Loader;
import io.github.doca4j.internal.log.HostLog;
import io.github.doca4j.internal.log.Logs;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Comparator;
import java.util.LinkedHashMap;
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
            DeviceInfo info = listed.keySet().stream()
                    .filter(wanted)
                    .min(Comparator.comparing(DeviceInfo::functionType))
                    .orElseThrow(() -> new DocaException(otherwise + " " + describe(listed.keySet())));
            return Device.open(this, info, requireNonNull(listed.get(info)));
        });
    }

    private String describe(Set<DeviceInfo> devices) {
        return devices.isEmpty()
                ? "The " + backend
                        + " backend lists no devices at all. On hardware, check the driver with doca_caps --list-devs."
                : "The " + backend + " backend lists:\n" + DeviceInfo.table(devices);
    }

    /** DOCA's entries are valid only while their list is. */
    private <T> T withDevices(Function<Map<DeviceInfo, MemorySegment>, T> action) {
        try (Scope listing = nested();
                Arena arena = Arena.ofConfined()) {
            Node node = Internals.node(listing);
            Map<DeviceInfo, MemorySegment> listed = new LinkedHashMap<>();
            return node.setUp(() -> {
                MemorySegment list = arena.allocate(ADDRESS);
                MemorySegment count = arena.allocate(JAVA_INT);
                int code = doca_devinfo_create_list(list, count);
                // That is DOCA's answer on a machine without devices.
                if (code != DocaError.NOT_FOUND.code()) {
                    Status.check("doca_devinfo_create_list", code);
                    MemorySegment entries =
                            list.get(ADDRESS, 0).reinterpret(count.get(JAVA_INT, 0) * ADDRESS.byteSize());
                    node.onClose("doca_devinfo_destroy_list", () -> doca_devinfo_destroy_list(entries));
                    entries.elements(ADDRESS)
                            .map(entry -> entry.get(ADDRESS, 0))
                            .forEach(entry -> listed.put(DeviceInfo.read(entry), entry));
                }
                return action.apply(listed);
            });
        }
    }

    @Override
    protected String details() {
        return backend.toString();
    }
}
