package io.github.doca4j.doctor;

import io.github.doca4j.Device;
import io.github.doca4j.DocaException;
import io.github.doca4j.internal.load.Install;
import io.github.doca4j.internal.net.EthernetSupport;
import java.nio.file.Files;

/** Tells whether an Ethernet port would open on a device. It starts nothing of DOCA Flow, so no traffic is touched. */
final class PacketCheck {
    private static final String CHECK = "packets";

    private PacketCheck() {}

    static void run(Device device, Install install, Notes notes) {
        EthernetSupport support;
        try {
            support = EthernetSupport.require(device);
        } catch (DocaException cannot) {
            notes.add(
                    CHECK,
                    Finding.Status.ABSENT,
                    String.valueOf(cannot.getMessage()),
                    "Nothing, unless the DPA is to handle Ethernet frames.");
            return;
        }
        String queues = "%s has Ethernet queues for its DPA, up to %s deep to receive and %s to send"
                .formatted(device.info().ibName(), support.maxReceiveDepth(), support.maxSendDepth());
        if (Files.isRegularFile(install.home().resolve("include/doca_flow.h"))) {
            notes.add(Finding.ok(CHECK, queues + "\nDOCA Flow was not started; on hardware, expect it to need root"));
        } else {
            notes.add(
                    CHECK,
                    Finding.Status.ABSENT,
                    queues + ", but there is no doca_flow.h",
                    "To build apps that receive packets here, install DOCA's development package for Flow. Built ones run without it.");
        }
    }
}
