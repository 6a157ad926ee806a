package io.github.doca4j.internal.net;

import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_device_attr_get_is_dpa_external_datapath_supported;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_query_device;

import io.github.doca4j.Device;
import io.github.doca4j.DeviceInfo;
import io.github.doca4j.DocaException;
import io.github.doca4j.MissingFunctionException;
import io.github.doca4j.internal.load.Libraries;
import io.github.doca4j.internal.load.Loader;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.internal.own.Teardown;
import io.github.doca4j.internal.sdk.Status;
import io.github.doca4j.raw.doca_verbs_h;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.ToIntFunction;

/** Whether this DOCA and a device can bring Ethernet frames to a DPA, and how deep the queues may be. */
public record EthernetSupport(int maxReceiveDepth, int maxSendDepth) {
    /** The deepest queue that is known to work, for a device that states no limit. */
    private static final int USUAL_MAX_DEPTH = 1 << 15;

    /**
     * Asks the device, and leaves its traffic alone.
     *
     * @throws DocaException with the reason, if the release or the device cannot
     */
    public static EthernetSupport require(Device device) {
        requireRelease(Loader.libraries());
        requireFunction(device.info());
        Node context = Setup.create("VerbsContext", List.of(Internals.node(device)), setup -> {
            Verbs.acquireContext(setup, device);
            return setup.node();
        });
        try {
            return context.setUp(() -> query(context, device.info()));
        } finally {
            Teardown.close(context, Teardown.defaultDeadline());
        }
    }

    private static void requireRelease(Libraries libraries) {
        // Earlier releases have the function that adds a rule too, but with its parameters in another order.
        if (libraries.version().major() == 3 && libraries.version().minor() < 3) {
            throw new MissingFunctionException(
                    "doca_verbs_eth_rq_create",
                    "Packets need DOCA 3.3 or later, and this JVM runs on " + libraries + ". Upgrade DOCA.");
        }
        var _ = libraries.require("doca_verbs_eth_rq_create");
        var _ = libraries.require("doca_flow_init");
    }

    private static void requireFunction(DeviceInfo info) {
        if (!info.supportsDpa()) {
            throw new DocaException(info + " has no DPA to take packets. Use a BlueField-3, or a ConnectX-7 or later.");
        }
        if (info.functionType() != DeviceInfo.FunctionType.PF) {
            throw new DocaException(
                    "Packets reach a DPA only on a physical function, which " + info + " is not. Open the port's PF.");
        }
        if (LinuxInterface.of(info).isInfiniBand()) {
            throw new DocaException(info + " runs InfiniBand, so it carries no Ethernet frames."
                    + " Choose another port, or change its LINK_TYPE with mlxconfig.");
        }
    }

    private static EthernetSupport query(Node context, DeviceInfo info) {
        try (Attributes device = new Attributes(
                context,
                "doca_verbs_query_device",
                out -> doca_verbs_query_device(context.pointer(), out),
                "doca_verbs_device_attr_free",
                doca_verbs_h::doca_verbs_device_attr_free)) {
            // NVIDIA's samples ask none of these questions, so a release that cannot answer one is not refused.
            String question = "doca_verbs_device_attr_get_is_dpa_external_datapath_supported";
            if (Loader.libraries().has(question)
                    && !Status.isSupported(
                            question,
                            doca_verbs_device_attr_get_is_dpa_external_datapath_supported(device.pointer()))) {
                throw new DocaException(info + " does not let its DPA drive Ethernet queues."
                        + " Check that its firmware fits the DOCA release.");
            }
            return new EthernetSupport(
                    depth(
                            "doca_verbs_device_attr_get_max_eth_rq_wr_num",
                            doca_verbs_h::doca_verbs_device_attr_get_max_eth_rq_wr_num,
                            device),
                    depth(
                            "doca_verbs_device_attr_get_max_eth_sq_wr_num",
                            doca_verbs_h::doca_verbs_device_attr_get_max_eth_sq_wr_num,
                            device));
        }
    }

    private static int depth(String function, ToIntFunction<MemorySegment> getter, Attributes device) {
        int stated = Loader.libraries().has(function) ? getter.applyAsInt(device.pointer()) : 0;
        return stated > 0 ? Integer.highestOneBit(stated) : USUAL_MAX_DEPTH;
    }
}
