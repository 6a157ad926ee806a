package io.github.doca4j.gpi;

import io.github.doca4j.DeviceInfo;
import io.github.doca4j.Doca;
import io.github.doca4j.DocaException;
import io.github.doca4j.internal.gpi.GpiInstall;
import java.util.ArrayList;
import java.util.List;

/**
 * Whether GPI can run here. It needs a device with a DPA, a GPU, and an install that can be called safely. The C types in doca4j's
 * bindings are inferred, so the installed {@code doca_gpi.h} must agree with them in the number and kind of all
 * arguments. GPI's four libraries must also be of one version.
 */
public final class GpiCompatibility {
    private final List<String> problems;

    private GpiCompatibility(List<String> problems) {
        this.problems = List.copyOf(problems);
    }

    /** {@return the verdict on this JVM's backend} It lists devices and initialises CUDA, and calls no function of GPI. */
    public static GpiCompatibility check() {
        GpiInstall install = GpiInstall.check();
        List<String> problems = new ArrayList<>(install.problems());
        if (install.hasLibraries()) {
            try (Doca doca = Doca.open()) {
                if (doca.devices().stream().noneMatch(DeviceInfo::supportsDpa)) {
                    problems.add(
                            "No device has a DPA, which GPI needs. That takes a BlueField-3, or a ConnectX-7 or later.");
                }
                Cuda.requireGpu();
            } catch (DocaException failure) {
                problems.add(String.valueOf(failure.getMessage()));
            }
        }
        return new GpiCompatibility(problems);
    }

    /** {@return whether GPI opens with no opt-in, and has a device and a GPU to run on} */
    public boolean isUsable() {
        return problems.isEmpty();
    }

    /** {@return what stands in the way, a sentence or two each} */
    public List<String> problems() {
        return problems;
    }

    @Override
    public String toString() {
        return isUsable() ? "GPI is usable" : String.join("\n", problems);
    }
}
