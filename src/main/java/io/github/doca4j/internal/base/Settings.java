package io.github.doca4j.internal.base;

import io.github.doca4j.DocaLoadException;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a setting from its system property, else from the environment: {@code doca4j.a.b} or {@code DOCA4J_A_B}. */
public final class Settings {
    public static final String BACKEND = "doca4j.backend";
    public static final String HOME = "doca4j.home";
    public static final String CACHE = "doca4j.cache";
    public static final String CACHE_LIMIT = "doca4j.cache.limit.mib";
    public static final String CLOSE_TIMEOUT = "doca4j.close.timeout.ms";
    public static final String LAUNCH_THREADS = "doca4j.launch.threads";
    public static final String PEER_TIMEOUT = "doca4j.peer.timeout.ms";
    public static final String PMIX_LIBRARY = "doca4j.pmix.library";
    public static final String PROFILE = "doca4j.emulator.profile";
    public static final String RELEASE = "doca4j.emulator.release";
    public static final String WATCHDOG = "doca4j.emulator.watchdog.ms";
    public static final String RPC_LIMIT = "doca4j.emulator.rpc.limit.ms";
    public static final String COVERAGE = "doca4j.emulator.coverage";
    public static final String STRICT = "doca4j.emulator.strict";

    private Settings() {}

    public static Optional<String> get(String property) {
        Optional<String> value = nonEmpty(System.getProperty(property));
        return value.isPresent() ? value : environment(variable(property));
    }

    public static Optional<String> environment(String variable) {
        return nonEmpty(System.getenv(variable));
    }

    public static Optional<Integer> milliseconds(String property) {
        return number(property, 0, "milliseconds");
    }

    public static Optional<Integer> number(String property, int least, String unit) {
        Optional<String> value = get(property);
        if (value.isEmpty()) {
            return Optional.empty();
        }
        if (!value.get().matches("[0-9]{1,9}") || Integer.parseInt(value.get()) < least) {
            throw new DocaLoadException(
                    describe(property) + " must be a whole number of " + unit + (least > 0 ? " from " + least : "")
                            + ", not '" + value.get() + "'.",
                    null);
        }
        return value.map(Integer::valueOf);
    }

    /** {@return whether the emulator is to be strict} It is, unless the setting is false or 0. */
    public static boolean isStrict() {
        String value = get(STRICT).orElse("true");
        return switch (value.toLowerCase(Locale.ROOT)) {
            case "true", "1" -> true;
            case "false", "0" -> false;
            default ->
                throw new DocaLoadException(describe(STRICT) + " must be true or false, not '" + value + "'.", null);
        };
    }

    /** {@return both spellings, for a message} */
    public static String describe(String property) {
        return "-D" + property + " (or " + variable(property) + ")";
    }

    private static String variable(String property) {
        return property.toUpperCase(Locale.ROOT).replace('.', '_');
    }

    private static Optional<String> nonEmpty(@Nullable String value) {
        return value == null || value.isEmpty() ? Optional.empty() : Optional.of(value);
    }
}
