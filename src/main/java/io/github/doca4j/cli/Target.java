package io.github.doca4j.cli;

import static java.util.Objects.requireNonNull;

import io.github.doca4j.CloseException;
import io.github.doca4j.Device;
import io.github.doca4j.Doca;
import io.github.doca4j.emulator.Profile;
import io.github.doca4j.internal.base.Settings;
import java.time.Duration;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options that choose a backend and a device, which every command has. */
final class Target {
    enum BackendChoice {
        AUTO,
        NATIVE,
        EMULATOR
    }

    @Spec(Spec.Target.MIXEE)
    @Nullable
    CommandSpec command;

    @Option(
            names = "--backend",
            paramLabel = "auto|native|emulator",
            description = "The default, auto, takes the emulator only where no DOCA SDK is installed.")
    @Nullable
    BackendChoice backend;

    @Option(
            names = "--emulate",
            paramLabel = "PROFILE",
            description = "Use the emulator as this machine: ${COMPLETION-CANDIDATES}.")
    @Nullable
    Profile profile;

    @Option(
            names = "--strict",
            negatable = true,
            description = "On the emulator, check kernels and fail at what would or might fail on a device."
                    + " That is the default, except in flow-dpa-perf.")
    @Nullable
    Boolean strict;

    @Option(
            names = "--device",
            paramLabel = "DEVICE",
            description = "A PCI address or an IB name. The default is the first device with a DPA.")
    @Nullable
    String device;

    ParameterException usageError(String message) {
        return new ParameterException(requireNonNull(command).commandLine(), message);
    }

    /** Turns the options into settings, before the backend is loaded. */
    void apply() {
        if (profile != null && backend == BackendChoice.NATIVE) {
            throw usageError("--emulate cannot be combined with --backend native.");
        }
        if (strict != null) {
            System.setProperty(Settings.STRICT, strict.toString());
        }
        if (profile != null) {
            System.setProperty(Settings.BACKEND, "emulator");
            System.setProperty(Settings.PROFILE, profile.toString());
        } else if (backend != null) {
            System.setProperty(Settings.BACKEND, backend.name().toLowerCase(Locale.ROOT));
        }
    }

    /** Runs a command on the device. After a failure it does not wait for stuck work, since the process is about to end. */
    void run(Consumer<Device> body) {
        apply();
        Doca doca = Doca.open();
        try {
            body.accept(device == null ? doca.dpaDevice() : doca.device(device));
        } catch (RuntimeException failure) {
            try {
                doca.close(Duration.ZERO);
            } catch (CloseException stuck) {
                failure.addSuppressed(stuck);
            }
            throw failure;
        }
        doca.close();
    }

    static void describe(Device device) {
        System.out.println("Backend: " + device.doca().backend());
        System.out.println("Device:  " + device.info());
    }
}
