package io.github.doca4j.doctor;

import static java.util.Objects.requireNonNull;

import io.github.doca4j.Backend;
import io.github.doca4j.CloseException;
import io.github.doca4j.Device;
import io.github.doca4j.Doca;
import io.github.doca4j.DocaLoadException;
import io.github.doca4j.internal.load.Install;
import io.github.doca4j.internal.load.Loader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Examines the backend that the settings choose, and then builds and launches a small kernel. It changes no setting and
 * writes only to doca4j's cache and to temporary files. What is wrong goes into the report, and is not thrown.
 *
 * {@snippet :
 * Report report = Doctor.examine();
 * if (!report.canRunDpa()) {
 *     System.err.println(report);
 * }
 * }
 */
public final class Doctor {
    private static final String BACKEND = "backend";

    private Doctor() {}

    /** {@return the report, with a launch on the first device that has a DPA} */
    public static Report examine() {
        return examine(Doca::dpaDevice);
    }

    /** {@return the report, with a launch on the device of that IB name or PCI address} */
    public static Report examine(String device) {
        requireNonNull(device, "device");
        return examine(doca -> doca.device(device));
    }

    private static Report examine(Function<Doca, Device> choice) {
        Notes notes = new Notes();
        Doca doca;
        try {
            doca = Doca.open();
        } catch (DocaLoadException e) {
            notes.fail(
                    BACKEND,
                    e,
                    "Do as this says, and run the doctor again. To work without DOCA, choose the emulator: DOCA4J_BACKEND=emulator.");
            GpiCheck.checkCuda(notes);
            return new Report(null, notes);
        }
        Backend backend = doca.backend();
        try {
            notes.add(Finding.ok(BACKEND, backend + "\nWhy: " + backend.reason()));
            Install install = Loader.libraries().install();
            listLibraries(install, notes);
            new VersionCheck(Loader.libraries(), notes).run();
            Optional<Device> device = DeviceCheck.run(doca, choice, notes);
            SymbolCheck.run(backend, notes);
            GpiCheck.run(install, notes);
            device.ifPresent(opened -> PacketCheck.run(opened, install, notes));
            device.ifPresent(opened -> SmokeTest.run(opened, notes));
        } finally {
            close(doca, notes);
        }
        return new Report(backend, notes);
    }

    private static void listLibraries(Install install, Notes notes) {
        for (String library : List.of(
                "doca_common",
                "doca_dpa",
                "flexio",
                "doca_rdma",
                "doca_comch",
                "doca_verbs",
                "doca_flow",
                "doca_gpunetio",
                "doca_gpi")) {
            install.find(library).ifPresent(file -> notes.libraries.put(library, resolve(file)));
        }
        notes.add(Finding.ok("libraries", String.join("\n", notes.libraries.values())));
    }

    /** The file behind the links has the release in its name. */
    private static String resolve(Path library) {
        try {
            return library.toRealPath().toString();
        } catch (IOException e) {
            return library + " (a broken link)";
        }
    }

    private static void close(Doca doca, Notes notes) {
        try {
            // The smoke test has already waited for its work.
            doca.close(Duration.ofSeconds(1));
        } catch (CloseException e) {
            notes.add(
                    "clean-up",
                    Finding.Status.WARNING,
                    String.valueOf(e.getMessage()),
                    "End this process to release the device, and attach the doctor's JSON to a bug report.");
        }
    }
}
