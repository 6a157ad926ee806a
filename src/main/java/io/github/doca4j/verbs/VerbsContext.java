package io.github.doca4j.verbs;

import io.github.doca4j.Device;
import io.github.doca4j.DeviceInfo;
import io.github.doca4j.Resource;
import io.github.doca4j.internal.net.Devices;
import io.github.doca4j.internal.net.Verbs;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.NodeSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A device opened for verbs. It needs DOCA 3.2 or later, and a port that runs RoCE. */
public final class VerbsContext extends Resource {
    private final Device device;
    private final @Nullable Device physical;

    private VerbsContext(Node node, Device device, @Nullable Device physical) {
        super(node, 0);
        this.device = device;
        this.physical = physical;
    }

    /** Opens the device or, if that is a PF on the DPU's Arm side, an SF that it chooses. */
    public static VerbsContext open(Device device) {
        if (!Devices.needsChildForRdma(device)) {
            Devices.requireRdma(device);
            return create(List.of(Internals.node(device)), device, null);
        }
        // The SF is open only for as long as it takes to name it to verbs.
        try (Device child = Devices.openRdmaChild(device)) {
            return create(List.of(Internals.node(device)), child, device);
        }
    }

    private static VerbsContext create(List<Node> needs, Device function, @Nullable Device physical) {
        return new NodeSpec("VerbsContext", needs)
                .alsoTouching(Internals.node(function))
                .create(setup -> {
                    Verbs.acquireContext(setup, function);
                    return new VerbsContext(setup.node(), function, physical);
                });
    }

    /** Creates a protection domain, within which queue pairs and memory work together. */
    public ProtectionDomain newProtectionDomain() {
        return ProtectionDomain.create(this, device, physical);
    }

    /** {@return the function that it runs on} */
    public DeviceInfo info() {
        return device.info();
    }

    @Override
    protected String details() {
        return info().ibName();
    }
}
