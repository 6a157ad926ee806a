package io.github.doca4j.internal.load;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The directories of a DOCA install, or of the emulator's tree, and how it came to be chosen. */
public record Install(Path home, Path libraryDirectory, String reason) {
    static final Path STANDARD_HOME = Path.of("/opt/mellanox/doca");

    public static String architecture() {
        String name = System.getProperty("os.arch");
        return name.equals("amd64") ? "x86_64" : name;
    }

    static List<Path> libraryDirectories(Path home) {
        return List.of(
                home.resolve("lib/" + architecture() + "-linux-gnu"), home.resolve("lib64"), home.resolve("lib"));
    }

    static Optional<Install> at(Path home, String reason) {
        Path absolute = home.toAbsolutePath().normalize();
        for (Path directory : libraryDirectories(absolute)) {
            if (findIn(directory, "doca_common").isPresent()) {
                return Optional.of(new Install(absolute, directory, reason));
            }
        }
        return Optional.empty();
    }

    /** It tries only the usual names, since listing each of the system's library directories would slow every start. */
    static boolean isLibraryDirectory(Path directory) {
        for (String name : fileNames("doca_common")) {
            if (Files.exists(directory.resolve(name), LinkOption.NOFOLLOW_LINKS)) {
                return true;
            }
        }
        return false;
    }

    static Install ofLibraryDirectory(Path directory, String reason) {
        Path home = directory
                .resolve(directory.toString().endsWith("-linux-gnu") ? "../.." : "..")
                .normalize();
        return new Install(home, directory, reason);
    }

    /** {@return the library's file, if the install has it} */
    public Optional<Path> find(String library) {
        Optional<Path> own = findIn(libraryDirectory, library);
        if (own.isPresent() || !library.equals("flexio")) {
            return own;
        }
        return findIn(home.resolveSibling("flexio/lib"), library)
                .or(() -> findIn(STANDARD_HOME.resolveSibling("flexio/lib"), library));
    }

    /** The soname has stayed .so.2 across major releases, so it is not derived from the version. */
    static List<String> fileNames(String library) {
        String name = "lib" + library + ".so";
        return List.of(name, name + ".2", name + ".3");
    }

    private static Optional<Path> findIn(Path directory, String library) {
        for (String name : fileNames(library)) {
            if (Files.exists(directory.resolve(name))) {
                return Optional.of(directory.resolve(name));
            }
        }
        if (!Files.isDirectory(directory)) {
            return Optional.empty();
        }
        // Dangling links count too: they are a broken install, which must not be taken for none.
        String[] names = directory.toFile().list((_, name) -> name.startsWith("lib" + library + ".so"));
        return Stream.ofNullable(names)
                .flatMap(Arrays::stream)
                .max(Comparator.naturalOrder())
                .map(directory::resolve);
    }
}
