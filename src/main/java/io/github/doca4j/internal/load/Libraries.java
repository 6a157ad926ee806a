package io.github.doca4j.internal.load;

import static java.util.Objects.requireNonNull;

import io.github.doca4j.MissingFunctionException;
import io.github.doca4j.internal.base.Reflection;
import io.github.doca4j.internal.libc.libc_h;
import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** The loaded libraries of one install. The core is loaded at once, and each other library when it is first needed. */
public final class Libraries {
    private static final int OLDEST_MAJOR = 3;
    /** They have no search path for each other, so each must find doca_common and those before it already loaded. */
    private static final List<String> CORE_ORDER = List.of("flexio", "doca_dpa");

    private final Install install;
    private final Map<String, SharedObject> loaded = new HashMap<>();
    private final Lock lock = new ReentrantLock();
    private final SharedObject common;
    private final Version version;
    private final boolean isEmulator;

    Libraries(Install install) throws IOException {
        this.install = install;
        common = load(install, "doca_common");
        version = readVersion(common);
        if (version.major() < OLDEST_MAJOR) {
            throw new IOException("it is DOCA " + version + ", and doca4j needs " + OLDEST_MAJOR
                    + ".0 or later: older releases use the same names for different functions. Upgrade DOCA");
        }
        isEmulator = common.find("doca4j_emu_set_profile").isPresent();
        for (String library : CORE_ORDER) {
            loaded.put(library, load(install, library));
        }
    }

    private static Version readVersion(SharedObject common) throws IOException {
        Optional<MemorySegment> function = common.find("doca_version_runtime");
        if (function.isEmpty()) {
            throw new IOException("its libdoca_common has no doca_version_runtime, so it is not a supported DOCA");
        }
        // The generated binding would come back here for its address.
        MethodHandle call =
                Linker.nativeLinker().downcallHandle(function.get(), FunctionDescriptor.of(libc_h.C_POINTER));
        MemorySegment text;
        try {
            text = (MemorySegment) call.invokeExact();
        } catch (Throwable e) {
            throw Reflection.unchecked(e);
        }
        String reported = text.address() == 0 ? "" : text.getString(0);
        return Version.parse(reported)
                .orElseThrow(() ->
                        new IOException("it reports the version '" + reported + "', and doca4j needs 3.0 or later"));
    }

    private static SharedObject load(Install install, String library) throws IOException {
        Optional<Path> file = install.find(library);
        if (file.isEmpty() && !library.equals("flexio")) {
            throw new IOException(install.libraryDirectory() + " has no lib" + library + ". Install DOCA's "
                    + library.replace("doca_", "doca-sdk-") + " package");
        }
        return SharedObject.open(file.isPresent() ? file.get().toString() : "libflexio.so");
    }

    /** {@return the function's library, after those that must be loaded before it} */
    private static List<String> librariesOf(String function) {
        if (function.startsWith("doca_gpi_") || function.startsWith("doca4j_emu_gpu_")) {
            return List.of("doca_verbs", "doca_gpunetio", "doca_gpi");
        }
        if (function.startsWith("doca_gpu_")) {
            return List.of("doca_verbs", "doca_gpunetio");
        }
        for (String library : List.of("doca_rdma", "doca_comch", "doca_verbs", "doca_flow")) {
            if (function.startsWith(library + "_") && !function.startsWith("doca_rdma_bridge_")) {
                return List.of(library);
            }
        }
        return List.of("doca_dpa");
    }

    public MemorySegment require(String function) {
        String detail = "Upgrade DOCA, or do without this feature";
        try {
            List<String> libraries = librariesOf(function);
            SharedObject owner = loadLast(libraries);
            Optional<MemorySegment> address = owner.find(function);
            address = address.isPresent() ? address : common.find(function);
            if (address.isPresent()) {
                return address.get();
            }
        } catch (IOException e) {
            detail = String.valueOf(e.getMessage());
        }
        throw new MissingFunctionException(
                function, "%s is not available in %s. %s.".formatted(function, this, detail));
    }

    /** Prefers the CUDA driver that GPUNetIO itself is linked to. */
    public MemorySegment requireCuda(String function) {
        try {
            Optional<MemorySegment> linked =
                    loadLast(librariesOf("doca_gpu_create")).find(function);
            return (linked.isPresent()
                            ? linked
                            : SharedObject.open("libcuda.so.1").find(function))
                    .orElseThrow(() -> new IOException("libcuda.so.1 does not have it"));
        } catch (IOException e) {
            throw new MissingFunctionException(
                    function,
                    "%s is not available: %s. A GPU needs DOCA GPUNetIO and the CUDA driver."
                            .formatted(function, e.getMessage()));
        }
    }

    private SharedObject loadLast(List<String> libraries) throws IOException {
        lock.lock();
        try {
            for (String library : libraries) {
                boolean isWanted = library.equals(libraries.getLast());
                if (!loaded.containsKey(library)
                        && (isWanted || install.find(library).isPresent())) {
                    loaded.put(library, load(install, library));
                }
            }
            return requireNonNull(loaded.get(libraries.getLast()));
        } finally {
            lock.unlock();
        }
    }

    public boolean has(String function) {
        try {
            var _ = require(function);
            return true;
        } catch (MissingFunctionException e) {
            return false;
        }
    }

    public Install install() {
        return install;
    }

    public Version version() {
        return version;
    }

    /** Read from the library itself, whatever the settings asked for. */
    public boolean isEmulator() {
        return isEmulator;
    }

    @Override
    public String toString() {
        return isEmulator
                ? "the doca4j emulator (imitating DOCA " + version + ")"
                : "DOCA " + version + " at " + install.home();
    }
}
