package io.github.doca4j.internal.net;

import static io.github.doca4j.raw.doca_verbs_h.DOCA_VERBS_CONTEXT_CREATE_FLAGS_NONE;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_context_create;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_pd_as_doca_dev;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_pd_create;

import io.github.doca4j.Device;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.raw.doca_dev_h;
import io.github.doca4j.raw.doca_verbs_h;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** The first steps of DOCA Verbs, which queue pairs and Ethernet queues share. */
public final class Verbs {
    private Verbs() {}

    public static void acquireContext(Setup setup, Device function) {
        setup.acquire(
                "doca_verbs_context_create",
                out -> Devices.withInfo(
                        function, info -> doca_verbs_context_create(info, DOCA_VERBS_CONTEXT_CREATE_FLAGS_NONE(), out)),
                "doca_verbs_context_destroy",
                doca_verbs_h::doca_verbs_context_destroy);
    }

    public static void acquireDomain(Setup setup, MemorySegment context) {
        setup.acquire(
                "doca_verbs_pd_create",
                out -> doca_verbs_pd_create(context, out),
                "doca_verbs_pd_destroy",
                doca_verbs_h::doca_verbs_pd_destroy);
    }

    /** {@return the device that stands for a protection domain of the function} */
    public static Device deviceOfDomain(Node domain, Device function) {
        return Setup.create("Device", List.of(domain), setup -> {
            setup.acquire(
                    "doca_verbs_pd_as_doca_dev",
                    out -> doca_verbs_pd_as_doca_dev(domain.pointer(), out),
                    "doca_dev_close",
                    doca_dev_h::doca_dev_close);
            return (Device) Internals.another(function, setup);
        });
    }
}
