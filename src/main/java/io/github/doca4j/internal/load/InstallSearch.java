package io.github.doca4j.internal.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.github.doca4j.DocaLoadException;
import io.github.doca4j.internal.base.Commands;
import io.github.doca4j.internal.base.OpenFiles;
import io.github.doca4j.internal.base.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Looks for an installed DOCA SDK, and remembers why each place had none. */
final class InstallSearch {
    private final List<String> tried = new ArrayList<>();
    private boolean sawUnexpectedError;

    /** Empty only where there is no trace of one. A place that claims to have one and does not is an error. */
    Optional<Install> find() {
        Optional<Install> found = named("-D" + Settings.HOME, Settings.get(Settings.HOME));
        found = found.isPresent() ? found : named("DOCA_HOME", Settings.environment("DOCA_HOME"));
        found = found.isPresent() ? found : fromPkgConfig();
        found = found.isPresent() ? found : under("the standard path", Install.STANDARD_HOME);
        found = found.isPresent() ? found : fromSystemSearch();
        found = found.isPresent() ? found : fromJavaLibraryPath();
        // A search that could not open files proves nothing, and must not end in the emulator.
        if (found.isEmpty() && sawUnexpectedError && OpenFiles.areExhausted()) {
            throw failure("The search for a DOCA install failed. " + OpenFiles.ADVICE, null);
        }
        return found;
    }

    DocaLoadException failure(String summary, @Nullable Throwable cause) {
        return new DocaLoadException(
                summary
                        + tried.stream()
                                .map(line -> "\n  - " + line)
                                .collect(joining("", tried.isEmpty() ? "" : "\nTried:", "")),
                cause);
    }

    private Optional<Install> named(String setting, Optional<String> value) {
        if (value.isEmpty()) {
            tried.add(setting + ": not set");
            return Optional.empty();
        }
        Optional<Install> install = under(setting, Path.of(value.get()));
        if (install.isEmpty()) {
            throw failure(
                    setting + " is " + value.get()
                            + ", which has no DOCA libraries. Point it at an install such as /opt/mellanox/doca, or unset it.",
                    null);
        }
        return install;
    }

    private Optional<Install> under(String source, Path home) {
        Optional<Install> install = Install.at(home, "found through " + source);
        if (install.isPresent()) {
            tried.add(source + ": found " + install.get().libraryDirectory());
        } else {
            tried.add(source + ": no libdoca_common in "
                    + Install.libraryDirectories(home).stream()
                            .map(Path::toString)
                            .collect(joining(", ")));
        }
        return install;
    }

    private Optional<Install> fromPkgConfig() {
        try {
            // Before 3.0 there was one module for all of DOCA; finding it lets the version be refused by name.
            for (String module : List.of("doca-common", "doca")) {
                Commands.Result result =
                        Commands.run(Duration.ofSeconds(10), "pkg-config", "--variable=libdir", module);
                if (result.status() == 0 && !result.output().isEmpty()) {
                    Path directory = Path.of(result.output().replaceAll("\\\\(.)", "$1"))
                            .toAbsolutePath()
                            .normalize();
                    Install install = Install.ofLibraryDirectory(directory, "found through pkg-config");
                    tried.add("pkg-config: " + module + " is in " + directory);
                    return Optional.of(install);
                }
            }
            tried.add("pkg-config: knows no doca-common");
        } catch (IOException e) {
            sawUnexpectedError = true;
            tried.add("pkg-config: " + e.getMessage());
        }
        return Optional.empty();
    }

    private Optional<Install> fromSystemSearch() {
        for (String name : Install.fileNames("doca_common")) {
            try {
                var _ = SharedObject.open(name);
                Path directory = mappedDirectory();
                tried.add("the system search: found " + name + " in " + directory);
                return Optional.of(Install.ofLibraryDirectory(directory, "found through the system's library search"));
            } catch (IOException e) {
                tried.add("the system search: " + e.getMessage());
                if (!String.valueOf(e.getMessage()).startsWith(name + ":")) {
                    throw failure(
                            "The system has a " + name + " that cannot be loaded. Repair or remove that install.", e);
                }
            }
        }
        return Optional.empty();
    }

    /** It comes last, since by default it lists the system's directories, in another order than the linker's. */
    private Optional<Install> fromJavaLibraryPath() {
        String path = System.getProperty("java.library.path", "");
        for (String entry : path.split(":", -1)) {
            // Java would take an empty entry for the working directory, which is no place to load code from unasked.
            Path directory = Path.of(entry).toAbsolutePath().normalize();
            if (!entry.isEmpty() && Install.isLibraryDirectory(directory)) {
                tried.add("java.library.path: found " + directory);
                return Optional.of(Install.ofLibraryDirectory(directory, "found through java.library.path"));
            }
        }
        tried.add("java.library.path: no libdoca_common in " + path);
        return Optional.empty();
    }

    private static Path mappedDirectory() throws IOException {
        for (String line : Files.readAllLines(Path.of("/proc/self/maps"), ISO_8859_1)) {
            int name = line.indexOf("/libdoca_common.so");
            if (name >= 0) {
                return Path.of(
                        new String(line.substring(line.indexOf('/'), name).getBytes(ISO_8859_1), UTF_8));
            }
        }
        throw new IOException("libdoca_common was loaded from a file of another name");
    }
}
