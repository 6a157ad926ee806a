package io.github.doca4j.packets;

import static io.github.doca4j.raw.doca_flow_h.doca_flow_cfg_set_mode_args;
import static io.github.doca4j.raw.doca_flow_h.doca_flow_cfg_set_pipe_queues;
import static io.github.doca4j.raw.doca_flow_h.doca_flow_init;

import io.github.doca4j.DeviceInfo;
import io.github.doca4j.DocaError;
import io.github.doca4j.internal.base.Locks;
import io.github.doca4j.internal.net.Attributes;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.internal.sdk.Status;
import io.github.doca4j.raw.doca_flow_h;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntSupplier;

/**
 * What DOCA Flow keeps for the whole process. Its header allows one initialisation and no second, so Flow stays until the
 * process ends.
 */
final class Flow {
    /** It is taken after the locks of a port's node. */
    private static final Lock LOCK = new ReentrantLock();

    /** A device's place in this list is its id in Flow. */
    private static final List<String> DEVICES = new ArrayList<>();

    private static final Set<String> OPEN = new HashSet<>();
    private static boolean isInitialised;

    private Flow() {}

    /** Gives the device to the port that is being built, until that closes, and returns its id. */
    static short claim(Setup port, DeviceInfo device) {
        String name = device.ibName();
        return Locks.get(LOCK, () -> {
            if (!OPEN.add(name)) {
                throw new IllegalStateException(
                        name + " is open as an EthernetPort already, and DOCA Flow takes a device"
                                + " once in a process. Share that port, or open this one when that is closed.");
            }
            port.onCloseRun(() -> Locks.run(LOCK, () -> OPEN.remove(name)));
            if (!isInitialised) {
                initialise(port);
            }
            if (!DEVICES.contains(name)) {
                DEVICES.add(name);
            }
            return (short) DEVICES.indexOf(name);
        });
    }

    private static void initialise(Setup port) {
        try (Attributes settings = new Attributes(
                port.node(), "doca_flow_cfg", doca_flow_h::doca_flow_cfg_create, doca_flow_h::doca_flow_cfg_destroy)) {
            port.check("doca_flow_cfg_set_pipe_queues", doca_flow_cfg_set_pipe_queues(settings.pointer(), (short) 1));
            port.check(
                    "doca_flow_cfg_set_mode_args",
                    doca_flow_cfg_set_mode_args(
                            settings.pointer(), Arena.global().allocateFrom("vnf")));
            checkStart("doca_flow_init", doca_flow_init(settings.pointer()));
            isInitialised = true;
        }
    }

    /** Makes a call that changes Flow's list of ports, which nothing says that two threads may do at once. */
    static int alone(IntSupplier call) {
        return Locks.get(LOCK, call::getAsInt);
    }

    /** The usual advice for these codes is about the DPA, which has no part in starting Flow. */
    static void checkStart(String function, int code) {
        if (code != 0) {
            throw Status.failure(
                    function,
                    code,
                    code == DocaError.ALREADY_EXIST.code()
                            ? "Other code in this process uses DOCA Flow on this port."
                            : "DOCA Flow needs root, and may need huge pages (sysctl vm.nr_hugepages). Check too that the"
                                    + " port runs Ethernet, and that no other program steers its traffic.");
        }
    }
}
