package io.github.doca4j.internal.app;

import io.github.doca4j.internal.load.Install;
import io.github.doca4j.internal.load.Libraries;
import java.util.ArrayList;
import java.util.List;

/** What one build of a packaged app is for; docs/formats.md has the layout. */
public record Variant(boolean isEmulator, int major, int minor, String cpu, boolean isInstrumented) {
    private static final String ROOT = "META-INF/doca4j/v1/";
    private static final String HARDWARE = "native-";
    private static final String INSTRUMENTED = "-instrumented";
    private static final int OLDEST_MAJOR = 3;
    private static final int MINORS = 16;

    /** {@return the build that these libraries run on this machine} */
    public static Variant of(Libraries libraries, boolean instrumented) {
        return new Variant(
                libraries.isEmulator(),
                libraries.version().major(),
                libraries.version().minor(),
                Install.architecture(),
                instrumented);
    }

    /** {@return every build that there could be, up to the major release after this one's} */
    List<Variant> alternatives() {
        List<Variant> variants = new ArrayList<>();
        for (int otherMajor = OLDEST_MAJOR; otherMajor <= major + 1; otherMajor++) {
            for (int otherMinor = 0; otherMinor < MINORS; otherMinor++) {
                for (String otherCpu : List.of("aarch64", "x86_64")) {
                    variants.add(new Variant(false, otherMajor, otherMinor, otherCpu, false));
                    variants.add(new Variant(true, otherMajor, otherMinor, otherCpu, false));
                    variants.add(new Variant(true, otherMajor, otherMinor, otherCpu, true));
                }
            }
        }
        return variants;
    }

    /** {@return the build for the same libraries that is instrumented if this one is not, and the other way round} */
    public Variant inOtherMode() {
        return new Variant(isEmulator, major, minor, cpu, !isInstrumented);
    }

    public String resource(String app) {
        return directory(app) + "/" + this + ".so";
    }

    /** It is no package name, so that modules do not encapsulate what is in it. */
    public static String directory(String app) {
        return ROOT + requireAppName(app);
    }

    public static boolean isForHardware(String fileName) {
        return fileName.startsWith(HARDWARE);
    }

    public static boolean isInstrumented(String fileName) {
        return fileName.endsWith(INSTRUMENTED + ".so");
    }

    public static String requireAppName(String name) {
        if (!name.matches("[A-Za-z_][A-Za-z0-9_]{0,99}")) {
            throw new IllegalArgumentException(
                    "The name of an app is a C identifier of at most 100 characters, such as kernels, not '" + name
                            + "'.");
        }
        return name;
    }

    @Override
    public String toString() {
        return (isEmulator ? "emulator-" : HARDWARE) + major + "." + minor + "-" + cpu
                + (isInstrumented ? INSTRUMENTED : "");
    }
}
