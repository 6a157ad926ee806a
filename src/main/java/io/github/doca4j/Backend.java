package io.github.doca4j;

import io.github.doca4j.internal.load.Libraries;
import io.github.doca4j.internal.load.Loader;
import java.nio.file.Path;

/** The DOCA libraries that this JVM uses: an installed SDK or the emulator. It is chosen once, at first use. */
public final class Backend {
    /** What is behind the DOCA API. */
    public enum Kind {
        /** NVIDIA's libraries. */
        NATIVE,
        /** doca4j's emulator, which models behaviour and not timing. */
        EMULATOR
    }

    private final Libraries libraries;

    private Backend(Libraries libraries) {
        this.libraries = libraries;
    }

    /**
     * {@return the backend, which is loaded if this is the first use}
     *
     * @throws DocaLoadException if none can be loaded
     */
    public static Backend current() {
        return new Backend(Loader.libraries());
    }

    /** {@return what was loaded, as the library itself tells it} */
    public Kind kind() {
        return libraries.isEmulator() ? Kind.EMULATOR : Kind.NATIVE;
    }

    /** {@return the release that the library reports, such as 3.0.0058} */
    public String version() {
        return libraries.version().text();
    }

    /** {@return the top directory of the install} */
    public Path home() {
        return libraries.install().home();
    }

    /** {@return why this install was chosen} */
    public String reason() {
        return libraries.install().reason();
    }

    /** {@return whether this release has the named C function} */
    public boolean has(String function) {
        return function.startsWith("doca") && libraries.has(function);
    }

    @Override
    public String toString() {
        return libraries.isEmulator()
                ? "emulator (imitating DOCA " + version() + "; no hardware is involved)"
                : "native (" + libraries + ")";
    }
}
