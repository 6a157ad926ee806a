package io.github.doca4j.gpi;

import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_log_file_set_path;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_set_log_level;
import static java.util.Objects.requireNonNull;

import io.github.doca4j.Device;
import io.github.doca4j.DocaException;
import io.github.doca4j.Resource;
import io.github.doca4j.internal.gpi.GpiCalls;
import io.github.doca4j.internal.gpi.GpiInstall;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.NodeSpec;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.internal.own.Teardown;
import io.github.doca4j.internal.sdk.DeviceLevels;
import io.github.doca4j.internal.sdk.Out;
import io.github.doca4j.internal.sdk.Status;
import io.github.doca4j.rdma.Gid;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import org.apache.logging.log4j.Level;
import org.jspecify.annotations.Nullable;

/**
 * A started GPI instance on one device. It runs a DPA context of its own, which turns the GPU's requests into RDMA.
 * Stop the GPU's kernels before closing or stopping anything that they use.
 */
public final class Gpi extends Resource {
    final GpiCalls calls;
    final boolean monitorsErrors;

    private final Device device;
    private final Values values;
    /** The time from a start to its stop, on which domains depend. */
    private volatile Node run;

    private Gpi(Node node, Builder builder, GpiCalls calls) {
        super(node, 0);
        this.calls = calls;
        device = builder.device;
        values = builder.values;
        monitorsErrors = builder.monitorsErrors;
        run = startRun(node, calls, values);
    }

    /** {@return a builder for an instance on the device} */
    public static Builder builder(Device device) {
        return new Builder(requireNonNull(device, "device"));
    }

    private static Node startRun(Node instance, GpiCalls calls, Values values) {
        return Setup.create("GpiRun", List.of(instance), setup -> {
            values.check("doca_gpi_start", calls.call("doca_gpi_start", instance.pointer()));
            setup.onClose("doca_gpi_stop", () -> calls.call("doca_gpi_stop", instance.pointer()));
            return setup.node();
        });
    }

    /** Creates a domain, which holds binds and channels. */
    public GpiDomain newDomain(DomainSettings settings) {
        Internals.node(this).requireUsable();
        Node current = run;
        if (!current.isOpen()) {
            throw new IllegalStateException(this + " is stopped. Call restart() first.");
        }
        return GpiDomain.create(this, current, requireNonNull(settings, "settings"));
    }

    /** Closes its domains, which ends their GPU handles, and stops it. */
    public void stop() {
        Teardown.close(run, Teardown.defaultDeadline());
    }

    /** Stops it if need be, and starts it with the same settings. */
    public void restart() {
        Node node = Internals.node(this);
        node.run(() -> {
            stop();
            run = startRun(node, calls, values);
        });
    }

    /** {@return whether it is started} */
    public boolean isRunning() {
        return run.isOpen();
    }

    /** {@return its device} */
    public Device device() {
        return device;
    }

    @Override
    protected String details() {
        return device.info().ibName() + ", " + values + (isOpen() && !isRunning() ? ", stopped" : "");
    }

    /** The settings of an instance, which GPI takes only before it starts. What is not set keeps GPI's default. */
    public static final class Builder {
        private final Device device;
        private Values values = Values.NONE;
        private boolean monitorsErrors;
        private boolean skipsHeaderCheck;
        private @Nullable Level dpaLogLevel;
        private @Nullable Path dpaLogFile;

        private Builder(Device device) {
            this.device = device;
        }

        /** Sets how many domains it can have. */
        public Builder domains(long count) {
            values = values.with("num_domains", count);
            return this;
        }

        /** Chooses one of {@link Gid#list}. With GIDs that cannot reach each other, peers connect and nothing flows. */
        public Builder gidIndex(long index) {
            values = values.with("gid_index", index);
            return this;
        }

        /** Sets the number of the device's port, which counts from 1. */
        public Builder port(long number) {
            values = values.with("port_num", number);
            return this;
        }

        /** Switches the error monitor, which {@link GpiChannel#hasFailed} needs, on or off. */
        public Builder errorMonitor(boolean enabled) {
            values = values.with("enable_err_monitor", enabled);
            monitorsErrors = enabled;
            return this;
        }

        /** Sets the least level at which its inner DPA context logs. */
        public Builder dpaLogLevel(Level level) {
            dpaLogLevel = requireNonNull(level, "level");
            return this;
        }

        /** Has its inner DPA context log to a file. */
        public Builder dpaLogFile(Path file) {
            dpaLogFile = file.toAbsolutePath();
            return this;
        }

        /**
         * Opens GPI even if the installed header is missing or differs from the bindings; see {@link GpiCompatibility}.
         * <b>If a function really differs, calling it can crash the JVM.</b>
         */
        public Builder skipHeaderCheck() {
            skipsHeaderCheck = true;
            return this;
        }

        /**
         * Starts the instance.
         *
         * @throws DocaException if GPI is not installed, or {@link GpiCompatibility} finds a problem with the install
         */
        public Gpi start() {
            GpiCalls calls = GpiInstall.check().require(skipsHeaderCheck);
            Node parent = Internals.node(device);
            return new NodeSpec("Gpi", List.of(parent)).withOwnLock().create(setup -> {
                MemorySegment gpi = setup.acquire(
                        "doca_gpi_create",
                        out -> calls.call("doca_gpi_create", parent.pointer(), out),
                        "doca_gpi_destroy",
                        made -> calls.call("doca_gpi_destroy", made));
                values.apply(calls, "doca_gpi", gpi);
                if (dpaLogLevel != null || dpaLogFile != null) {
                    configureDpa(Out.pointer("doca_gpi_get_dpa", out -> calls.call("doca_gpi_get_dpa", gpi, out)));
                }
                return new Gpi(setup.node(), this, calls);
            });
        }

        /** The context stays GPI's, which starts and destroys it. */
        private void configureDpa(MemorySegment dpa) {
            if (dpaLogLevel != null) {
                Status.check("doca_dpa_set_log_level", doca_dpa_set_log_level(dpa, DeviceLevels.of(dpaLogLevel)));
            }
            if (dpaLogFile != null) {
                try (Arena arena = Arena.ofConfined()) {
                    Status.check(
                            "doca_dpa_log_file_set_path",
                            doca_dpa_log_file_set_path(dpa, arena.allocateFrom(dpaLogFile.toString())));
                }
            }
        }
    }
}
