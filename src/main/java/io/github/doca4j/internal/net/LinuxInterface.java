package io.github.doca4j.internal.net;

import static io.github.doca4j.internal.raw.doca4j_emu_h.DOCA4J_EMU_WIRE_MTU;
import static io.github.doca4j.internal.raw.doca4j_emu_h.doca4j_emu_wire_get;

import io.github.doca4j.DeviceInfo;
import io.github.doca4j.internal.load.Loader;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;

/** What Linux knows of a port and DOCA does not tell. In a container, it may know nothing. */
public final class LinuxInterface {
    /** The largest that these adapters take. */
    private static final int MAX_MTU = 9978;

    private static final String UPPER = "upper_";

    private final Path classes;
    private final String name;
    private final String ibName;

    LinuxInterface(Path classes, String name, String ibName) {
        this.classes = classes;
        this.name = name;
        this.ibName = ibName;
    }

    public static LinuxInterface of(DeviceInfo info) {
        return new LinuxInterface(Path.of("/sys/class"), info.interfaceName(), info.ibName());
    }

    /** {@return the MTU of a port} Linux has no interface for an emulated one, so the emulator stands in for it there. */
    public static int mtuOf(DeviceInfo info) {
        if (!Loader.libraries().isEmulator()) {
            return of(info).mtu();
        }
        try (Arena arena = Arena.ofConfined()) {
            long mtu = doca4j_emu_wire_get(arena.allocateFrom(info.interfaceName()), DOCA4J_EMU_WIRE_MTU());
            return mtu < 0 ? MAX_MTU : (int) mtu;
        }
    }

    /** {@return its MTU or, if that is not known, the largest that it could have} */
    int mtu() {
        return read("net/" + name + "/mtu")
                .filter(text -> text.matches("[0-9]{1,6}"))
                .map(Integer::parseInt)
                .orElse(MAX_MTU);
    }

    public boolean isInfiniBand() {
        return read("infiniband/" + ibName + "/ports/1/link_layer")
                .filter("InfiniBand"::equals)
                .isPresent();
    }

    /** {@return a bond, a bridge or a VLAN that is built on it} The host's address would be on that one. */
    public Optional<String> upperInterface() {
        String[] entries = classes.resolve("net/" + name).toFile().list();
        return name.isEmpty() || entries == null
                ? Optional.empty()
                : Arrays.stream(entries)
                        .filter(entry -> entry.startsWith(UPPER))
                        .map(entry -> entry.substring(UPPER.length()))
                        .sorted()
                        .findFirst();
    }

    private Optional<String> read(String file) {
        try {
            return Optional.of(Files.readString(classes.resolve(file)).strip());
        } catch (IOException unknown) {
            return Optional.empty();
        }
    }
}
