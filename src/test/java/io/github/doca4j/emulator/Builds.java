package io.github.doca4j.emulator;

import io.github.doca4j.internal.load.Kit;
import io.github.doca4j.internal.load.Loader;
import io.github.doca4j.testing.Child;
import java.nio.file.Path;

/** Builds for this JVM's emulator with a compiler of the test's choice, which {@code DpaApp.compile} cannot. */
public final class Builds {
    private Builds() {}

    /** {@return the command}, which prints the path of the app */
    public static Child make(String compiler, Path source, Object... variables) {
        Child.assumeInstalled(compiler);
        return Child.of("make", "-s", "-f", Kit.root().resolve("Makefile.dpa"), "SRC=" + source)
                .with("OUT=" + Kit.cache().resolve("built-by-" + compiler))
                .with(variables)
                .env("CC", compiler)
                .env("DOCA4J_BACKEND", "native")
                .env("DOCA_HOME", Loader.libraries().install().home());
    }
}
