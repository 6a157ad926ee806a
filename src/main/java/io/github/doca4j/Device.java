package io.github.doca4j;

import static io.github.doca4j.raw.doca_dev_h.doca_dev_open;
import static java.util.Objects.requireNonNull;

import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.NodeSpec;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.raw.doca_dev_h;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** An open device. Closing it closes its DPA contexts. */
public final class Device extends Resource {
    private final Doca doca;
    private final DeviceInfo info;

    private Device(Node node, Doca doca, DeviceInfo info) {
        super(node, 0);
        this.doca = doca;
        this.info = info;
    }

    static Device open(Doca doca, DeviceInfo info, MemorySegment entry) {
        return new NodeSpec("Device", List.of(Internals.node(doca)))
                .withOwnLock()
                .opening(info.ibName())
                .create(setup -> {
                    setup.acquire(
                            "doca_dev_open",
                            out -> doca_dev_open(entry, out),
                            "doca_dev_close",
                            doca_dev_h::doca_dev_close);
                    return new Device(setup.node(), doca, info);
                });
    }

    @Override
    Device another(Setup setup) {
        return new Device(setup.node(), doca, info);
    }

    /** {@return the scope that opened it} */
    public Doca doca() {
        return doca;
    }

    /** {@return its names and capabilities} */
    public DeviceInfo info() {
        return info;
    }

    /** Starts a DPA context that runs the app. A device can have several, and they share nothing. */
    public Dpa startDpa(DpaApp app) {
        return dpaBuilder(app).start();
    }

    /** {@return a builder for a context with other than the default settings} */
    public Dpa.Builder dpaBuilder(DpaApp app) {
        return new Dpa.Builder(this, requireNonNull(app, "app"));
    }

    @Override
    protected String details() {
        return info.toString();
    }
}
