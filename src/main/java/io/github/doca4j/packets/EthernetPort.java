package io.github.doca4j.packets;

import static io.github.doca4j.raw.doca_dev_h.doca_devinfo_get_mac_addr;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNull;

import io.github.doca4j.Device;
import io.github.doca4j.DeviceInfo;
import io.github.doca4j.DocaException;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.Resource;
import io.github.doca4j.internal.base.Locks;
import io.github.doca4j.internal.net.Devices;
import io.github.doca4j.internal.net.EthernetSupport;
import io.github.doca4j.internal.net.LinuxInterface;
import io.github.doca4j.internal.net.Verbs;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.internal.own.Teardown;
import io.github.doca4j.internal.sdk.Status;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;

/**
 * A port whose frames a DPA context can receive and send. Opening it takes no traffic from Linux; only a {@link Steering}
 * does. Closing it closes the context and all that is on it.
 */
public final class EthernetPort extends Resource {
    /** The Ethernet header and two VLAN tags, which the MTU leaves out. */
    private static final int HEADER_BYTES = 14 + 2 * 4;

    private static final int MAC_BYTES = 6;

    /** The verbs objects, and the device that stands for their protection domain. */
    record Domain(Node node, MemorySegment context, Device device, short flowId) {}

    final Domain domain;

    // The lock of the device guards these three.
    final BitSet receiveQueueIds = new BitSet();
    final BitSet sendQueueIds = new BitSet();
    final Map<Node, Traffic> rules = new HashMap<>();

    private final Dpa dpa;
    private final EthernetSupport support;

    /** The lock of the context guards it. */
    private @Nullable FlowPort flowPort;

    private EthernetPort(Domain domain, Dpa dpa, EthernetSupport support) {
        super(domain.node, 0);
        this.domain = domain;
        this.dpa = dpa;
        this.support = support;
    }

    /**
     * Opens a physical function for packets, and starts a context there that runs the app. A process can have each device open
     * once at a time. On hardware, expect to need root.
     *
     * @throws DocaException with the reason, if the DOCA release or the device cannot bring frames to a DPA
     */
    public static EthernetPort open(Device device, DpaApp app) {
        requireNonNull(app, "app");
        EthernetSupport support = EthernetSupport.require(device);
        Domain domain = Setup.create("EthernetPort", List.of(Internals.node(device)), setup -> {
            short flowId = Flow.claim(setup, device.info());
            Verbs.acquireContext(setup, device);
            MemorySegment context = setup.pointer();
            Verbs.acquireDomain(setup, context);
            return new Domain(setup.node(), context, Verbs.deviceOfDomain(setup.node(), device), flowId);
        });
        // A context's lock comes before those of the port's node, so the context cannot start while that is built.
        return Teardown.building(domain.node, () -> new EthernetPort(domain, domain.device.startDpa(app), support));
    }

    /** {@return the context whose kernels and threads work on its queues} */
    public Dpa dpa() {
        return dpa;
    }

    /** {@return the function that it is on} */
    public DeviceInfo info() {
        return domain.device.info();
    }

    /**
     * {@return the length of the largest frame that can arrive now} That is the MTU, the header and two VLAN tags. Where
     * Linux does not tell the MTU, it is the most that the adapter takes.
     */
    public long maxFrameBytes() {
        return (long) LinuxInterface.mtuOf(info()) + HEADER_BYTES;
    }

    /** {@return the six bytes of its own address, for the frames that a program makes} */
    public byte[] macAddress() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment address = arena.allocate(MAC_BYTES);
            Status.check(
                    "doca_devinfo_get_mac_addr",
                    Devices.withInfo(domain.device, info -> doca_devinfo_get_mac_addr(info, address, MAC_BYTES)));
            return address.toArray(JAVA_BYTE);
        }
    }

    /** {@return the most buffers that a receive queue can have posted} */
    public int maxReceiveDepth() {
        return support.maxReceiveDepth();
    }

    /** {@return the most frames that a send queue can have outstanding} */
    public int maxSendDepth() {
        return support.maxSendDepth();
    }

    /**
     * NVIDIA's samples start Flow's port after their queue, and stop it before that goes. It starts at first need here, and is
     * then newer than the context, so closing takes it first.
     */
    FlowPort flowPort() {
        Lock ofContext = Internals.node(dpa).lock();
        return Locks.get(ofContext, () -> {
            if (flowPort == null) {
                flowPort = FlowPort.start(Internals.node(domain.device), ofContext, domain.flowId);
            }
            return flowPort;
        });
    }

    @Override
    protected String details() {
        return info().ibName();
    }
}
