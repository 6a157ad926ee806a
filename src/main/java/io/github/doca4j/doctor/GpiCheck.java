package io.github.doca4j.doctor;

import io.github.doca4j.MissingFunctionException;
import io.github.doca4j.gpi.GpiCompatibility;
import io.github.doca4j.internal.base.Settings;
import io.github.doca4j.internal.gpi.GpiInstall;
import io.github.doca4j.internal.load.Install;
import io.github.doca4j.internal.load.Loader;
import io.github.doca4j.internal.load.Version;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reports on GPI and on CUDA, which it needs. A DPA runs without either, so nothing here is a failure. */
final class GpiCheck {
    private static final Pattern DRIVER = Pattern.compile("^(\\d+(?:\\.\\d+)+)");
    private static final Pattern DRIVER_CUDA = Pattern.compile("CUDA (?:UMD )?Version *: *(\\d+\\.\\d+)");
    private static final Pattern TOOLKIT = Pattern.compile("release (\\d+\\.\\d+)");

    private GpiCheck() {}

    static boolean owns(String function) {
        return function.startsWith("doca_gpi_") || function.startsWith("doca_gpu_");
    }

    /** Runs after {@link SymbolCheck}. */
    static void run(Install install, Notes notes) {
        notes.add(checkLibrary(
                install, notes.missingSymbols.stream().filter(GpiCheck::owns).toList()));
        checkCuda(notes);
    }

    private static Finding checkLibrary(Install install, List<String> missing) {
        if (install.find("doca_gpi").isEmpty()) {
            return new Finding(
                    "gpi",
                    Finding.Status.ABSENT,
                    "GPI cannot run: " + install.libraryDirectory() + " has no libdoca_gpi",
                    "For GPI, install a DOCA release that has it, with its GPI, GPUNetIO and Verbs libraries.");
        }
        if (!missing.isEmpty()) {
            return new Finding(
                    "gpi",
                    Finding.Status.WARNING,
                    SymbolCheck.describe(missing) + "\n" + whyMissing(missing.getFirst()),
                    "Install DOCA's GPI, GPUNetIO and Verbs libraries from one release, and the CUDA driver.");
        }
        List<String> problems = GpiInstall.check().problems();
        if (!problems.isEmpty()) {
            return new Finding(
                    "gpi",
                    Finding.Status.WARNING,
                    String.join("\n", problems),
                    "Install GPI's libraries and headers from one release, and a C compiler. If a function still differs, report it with this output.");
        }
        GpiCompatibility compatibility = GpiCompatibility.check();
        if (!compatibility.isUsable()) {
            return new Finding(
                    "gpi",
                    Finding.Status.ABSENT,
                    "GPI is installed, but cannot run: " + compatibility,
                    "For GPI, use a machine that has both a device with a DPA and an NVIDIA GPU.");
        }
        return Finding.ok(
                "gpi",
                "libdoca_gpi loads, its header agrees with the bindings, its libraries have one version, and there is a device and a GPU");
    }

    /** A library that does not load, say for want of CUDA, lacks all its functions, and the loader knows why. */
    private static String whyMissing(String function) {
        try {
            var _ = Loader.libraries().require(function);
            return "";
        } catch (MissingFunctionException e) {
            return String.valueOf(e.getMessage());
        }
    }

    static void checkCuda(Notes notes) {
        Optional<String> driver =
                new Tool("nvidia-smi", "--query-gpu=driver_version", "--format=csv,noheader").find(DRIVER);
        Optional<Version> supported =
                driver.flatMap(_ -> new Tool("nvidia-smi").find(DRIVER_CUDA)).flatMap(Version::parse);
        driver.ifPresent(version -> notes.versions.put("gpuDriver", version));
        supported.ifPresent(version -> notes.versions.put("cudaDriver", version.text()));
        notes.add(driver.map(version -> Finding.ok(
                        "cuda-driver",
                        version
                                + supported
                                        .map(cuda -> ", for CUDA up to " + cuda)
                                        .orElse("")))
                .orElse(new Finding(
                        "cuda-driver",
                        Finding.Status.ABSENT,
                        "nvidia-smi is not installed, or finds no GPU",
                        "For GPI on hardware, install an NVIDIA GPU and its driver.")));
        Optional<Version> toolkit = toolkit();
        toolkit.ifPresent(version -> notes.versions.put("cudaToolkit", version.text()));
        notes.add(judgeToolkit(toolkit, supported));
    }

    private static Optional<Version> toolkit() {
        return Stream.concat(
                        Settings.environment("CUDA_HOME").map(home -> home + "/bin/nvcc").stream(),
                        Stream.of("nvcc", "/usr/local/cuda/bin/nvcc"))
                .flatMap(nvcc -> new Tool(nvcc, "--version").find(TOOLKIT).flatMap(Version::parse).stream())
                .findFirst();
    }

    private static Finding judgeToolkit(Optional<Version> toolkit, Optional<Version> supported) {
        String check = "cuda-toolkit";
        if (toolkit.isEmpty()) {
            return new Finding(
                    check,
                    Finding.Status.ABSENT,
                    "nvcc was not found",
                    "To build GPU kernels for GPI, install the CUDA toolkit, or set CUDA_HOME.");
        }
        // Within a major release, CUDA lets a newer toolkit run on an older driver.
        if (supported.isPresent() && toolkit.get().major() > supported.get().major()) {
            return new Finding(
                    check,
                    Finding.Status.WARNING,
                    toolkit.get() + " is too new for the driver, which is for CUDA up to " + supported.get(),
                    "Upgrade the GPU driver, or point CUDA_HOME at an older toolkit.");
        }
        return Finding.ok(check, toolkit.get().text());
    }
}
