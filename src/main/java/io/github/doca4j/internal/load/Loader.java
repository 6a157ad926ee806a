package io.github.doca4j.internal.load;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.github.doca4j.DocaLoadException;
import io.github.doca4j.internal.base.Locks;
import io.github.doca4j.internal.base.Logs;
import io.github.doca4j.internal.base.OpenFiles;
import io.github.doca4j.internal.base.Reflection;
import io.github.doca4j.internal.base.Settings;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Chooses and loads the one backend of this JVM. */
public final class Loader {
    public static final List<String> PROFILES =
            List.of("bluefield-3", "bluefield-3-arm", "bluefield-2", "connectx-7", "connectx-8", "connectx-9", "none");

    private static final Lock LOCK = new ReentrantLock();
    private static volatile @Nullable Libraries ready;
    private static volatile boolean strict = true;

    /** Libraries are never unloaded, so after one has been tried no other install can be. */
    private static @Nullable String finalFailure;

    private Loader() {}

    public static Libraries libraries() {
        Libraries libraries = ready;
        if (libraries == null) {
            // An appender is users' code, so it runs after the lock.
            List<String> warnings = new ArrayList<>();
            libraries = Locks.get(LOCK, () -> loadOnce(warnings));
            warnings.forEach(Logs::warnVisibly);
        }
        return libraries;
    }

    public static boolean isLoaded() {
        return ready != null;
    }

    /** {@return whether the backend is the emulator in strict mode, which wants instrumented kernels} */
    public static boolean isStrictEmulator() {
        return libraries().isEmulator() && strict;
    }

    /** Sets the emulator's mode for the contexts that start from now on. */
    public static void setStrict(boolean enabled) {
        setStrict(libraries(), enabled);
    }

    private static void setStrict(Libraries libraries, boolean enabled) {
        setOnEmulator(libraries, "doca4j_emu_set_strict", enabled ? 1 : 0);
        strict = enabled;
    }

    private static Libraries loadOnce(List<String> warnings) {
        if (finalFailure != null) {
            throw new DocaLoadException(finalFailure, null);
        }
        if (ready != null) {
            return ready;
        }
        requirePlatform();
        String choice = oneOf(Settings.BACKEND, List.of("auto", "native", "emulator"));
        InstallSearch search = new InstallSearch();
        Optional<Install> found = choice.equals("emulator") ? Optional.empty() : search.find();
        if (found.isEmpty() && choice.equals("native")) {
            throw search.failure("No DOCA install was found. Install DOCA 3.0 or later, or set DOCA_HOME.", null);
        }
        String profile = oneOf(Settings.PROFILE, PROFILES);
        Optional<Integer> watchdog = Settings.milliseconds(Settings.WATCHDOG);
        Optional<Integer> rpcLimit = Settings.milliseconds(Settings.RPC_LIMIT);
        boolean startsStrict = Settings.isStrict();
        Install install = found.orElseGet(
                () -> Kit.emulator(choice.equals("auto") ? "no DOCA install was found" : "it was asked for"));
        Libraries libraries;
        try {
            libraries = new Libraries(install);
        } catch (IOException e) {
            if (OpenFiles.areExhausted()) {
                throw new DocaLoadException("Cannot load DOCA from " + install.home() + ". " + OpenFiles.ADVICE, e);
            }
            DocaLoadException failure = search.failure(
                    "The install at %s (%s) cannot be used: %s."
                            .formatted(install.home(), install.reason(), e.getMessage()),
                    e);
            finalFailure = failure.getMessage();
            throw failure;
        }
        if (libraries.isEmulator()) {
            configureEmulator(libraries, profile, watchdog, rpcLimit, startsStrict);
        }
        ready = libraries;
        if (libraries.isEmulator() && !choice.equals("emulator")) {
            warnings.add("Running on %s, not on hardware: %s."
                    .formatted(libraries, found.isEmpty() ? install.reason() : "that is what was " + install.reason()));
        }
        return libraries;
    }

    /** The emulator has read the environment itself, so most starts need no call. */
    private static void configureEmulator(
            Libraries libraries,
            String profile,
            Optional<Integer> watchdog,
            Optional<Integer> rpcLimit,
            boolean startsStrict) {
        if (!profile.equals(Settings.environment("DOCA4J_EMULATOR_PROFILE").orElse(PROFILES.getFirst()))) {
            try (Arena arena = Arena.ofConfined()) {
                callEmulator(
                        libraries,
                        "doca4j_emu_set_profile",
                        FunctionDescriptor.of(JAVA_INT, ADDRESS),
                        arena.allocateFrom(profile));
            }
        }
        if (watchdog.isPresent()) {
            setOnEmulator(libraries, "doca4j_emu_set_watchdog", watchdog.get());
        }
        if (rpcLimit.isPresent()) {
            setOnEmulator(libraries, "doca4j_emu_set_rpc_limit", rpcLimit.get());
        }
        if (Settings.get(Settings.STRICT).isPresent()) {
            setStrict(libraries, startsStrict);
        }
    }

    private static void setOnEmulator(Libraries libraries, String function, int value) {
        callEmulator(libraries, function, FunctionDescriptor.ofVoid(JAVA_INT), value);
    }

    /** Not through the bindings, whose initialiser another thread may be in while it waits for the lock. */
    private static void callEmulator(Libraries libraries, String function, FunctionDescriptor type, Object argument) {
        try {
            Linker.nativeLinker()
                    .downcallHandle(libraries.require(function), type)
                    .invoke(argument);
        } catch (Throwable e) {
            throw Reflection.unchecked(e);
        }
    }

    private static String oneOf(String setting, List<String> values) {
        String value = Settings.get(setting).orElse(values.getFirst());
        if (!values.contains(value)) {
            throw new DocaLoadException(
                    "%s must be one of %s, not '%s'."
                            .formatted(Settings.describe(setting), String.join(", ", values), value),
                    null);
        }
        return value;
    }

    /** Runs before any generated class is touched, since those would fail in their static initialisers. */
    private static void requirePlatform() {
        if (!System.getProperty("os.name").equals("Linux")
                || !List.of("x86_64", "aarch64").contains(Install.architecture())) {
            throw new DocaLoadException(
                    "doca4j needs Linux on x86-64 or aarch64. Elsewhere, use a Linux container or virtual machine.",
                    null);
        }
        try {
            var _ = MemorySegment.NULL.reinterpret(0);
        } catch (IllegalCallerException e) {
            Module module = Loader.class.getModule();
            throw new DocaLoadException(
                    "Native access is denied to doca4j. Start Java with --enable-native-access="
                            + (module.isNamed() ? module.getName() : "ALL-UNNAMED"),
                    e);
        }
    }
}
