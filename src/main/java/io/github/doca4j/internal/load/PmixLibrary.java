package io.github.doca4j.internal.load;

import io.github.doca4j.DocaLoadException;
import io.github.doca4j.internal.base.Settings;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the functions of jextract/internal/pmix.h. The library is loaded at the first call of one. */
final class PmixLibrary {
    /** RTLD_DEFAULT, which finds the allocator that libpmix uses even if a preloaded one replaces the C library's. */
    private static final SharedObject PROCESS = new SharedObject(MemorySegment.NULL);

    private static final String FILE = "libpmix.so.2";

    /** Open MPI 5 sets the last of these itself. The others are set for an installation that has been moved. */
    private static final List<String> LAUNCHER_VARIABLES = List.of("PMIX_PREFIX", "OPAL_PREFIX", "OMPI_LIBDIR_LOC");

    private PmixLibrary() {}

    static boolean has(String function) {
        return function.startsWith("PMIx_") || function.equals("free");
    }

    private static Optional<String> launchersOwn() {
        return LAUNCHER_VARIABLES.stream()
                .flatMap(variable -> Settings.environment(variable).stream())
                .flatMap(folder -> Stream.of("", "lib", "lib64").map(below -> Path.of(folder, below, FILE)))
                .filter(Files::isRegularFile)
                .map(Path::toString)
                .findFirst();
    }

    static MemorySegment require(String function) {
        String name = Settings.get(Settings.PMIX_LIBRARY)
                .or(PmixLibrary::launchersOwn)
                .orElse(FILE);
        try {
            SharedObject library = function.equals("free") ? PROCESS : SharedObject.open(name);
            return library.find(function).orElseThrow(() -> new IOException(name + " has no " + function));
        } catch (IOException e) {
            throw new DocaLoadException(
                    "A launcher started this process, but PMIx cannot be loaded: %s. Install it (apt install libpmix2, or dnf install pmix), or name the launcher's own with %s."
                            .formatted(e.getMessage(), Settings.describe(Settings.PMIX_LIBRARY)),
                    e);
        }
    }
}
