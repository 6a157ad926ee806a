package io.github.doca4j.internal.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.github.doca4j.DpaAppException;
import io.github.doca4j.internal.base.Digests;
import io.github.doca4j.internal.base.Directories;
import io.github.doca4j.internal.load.Kit;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Copies a build's inputs out of jars into the cache, since no compiler can read a jar. The copies keep their layout. */
public final class SourceFiles {
    private static final Pattern C_FILE = Pattern.compile(".*\\.(c|h|inc|inl|def)", Pattern.CASE_INSENSITIVE);

    private static final String TEXT_FILE = "kernels.c";

    private final List<Path> named;
    private final Map<FileSystem, Path> copies = new HashMap<>();

    /** Takes all the files and directories that the build names. */
    public SourceFiles(List<Path> named) {
        this.named = named;
    }

    /** {@return the path itself if it is an ordinary one, and else that of its copy} */
    public Path onDisk(Path path) {
        if (path.getFileSystem().equals(FileSystems.getDefault())) {
            return path;
        }
        if (!Files.exists(path)) {
            throw new DpaAppException("Cannot build from " + path.toUri() + ", which does not exist.", null);
        }
        Path copy = copies.computeIfAbsent(path.getFileSystem(), _ -> write(read(path)))
                .resolve(nameOf(path));
        try {
            return Files.isDirectory(path) ? Directories.createPrivate(copy) : copy;
        } catch (IOException e) {
            throw Kit.unwritable(copy, e);
        }
    }

    private static String nameOf(Path path) {
        Path absolute = path.toAbsolutePath().normalize();
        return requireNonNull(absolute.getRoot()).relativize(absolute).toString();
    }

    /** An #include can lead anywhere, so this takes every C file, and whatever lies beside a named file. */
    private SortedMap<String, byte[]> read(Path member) {
        List<Path> directories = named.stream()
                .map(path -> path.toAbsolutePath().normalize())
                .map(path -> Files.isDirectory(path) ? path : path.getParent())
                .toList();
        SortedMap<String, byte[]> contents = new TreeMap<>();
        try (Stream<Path> all =
                Files.walk(requireNonNull(member.toAbsolutePath().getRoot()))) {
            for (Path file : all.filter(Files::isRegularFile).toList()) {
                String name = nameOf(file);
                if (C_FILE.matcher(name).matches()
                        || (directories.contains(file.getParent()) && !name.endsWith(".class"))) {
                    contents.put(name, Files.readAllBytes(file));
                }
            }
        } catch (IOException | UncheckedIOException e) {
            throw new DpaAppException("Cannot read the files around " + member.toUri() + ": " + e, e);
        }
        return contents;
    }

    /** {@return a C file in the cache that holds the text} */
    public static Path ofText(String text) {
        return write(new TreeMap<>(Map.of(TEXT_FILE, text.getBytes(UTF_8)))).resolve(TEXT_FILE);
    }

    private static Path write(SortedMap<String, byte[]> contents) {
        StringBuilder listing = new StringBuilder();
        contents.forEach((name, bytes) -> listing.append(Digests.sha256(bytes) + name));
        Path directory = Makefile.directoryFor(listing.toString());
        boolean hasWritten = false;
        try {
            for (Map.Entry<String, byte[]> entry : contents.entrySet()) {
                hasWritten |= Directories.writeAtomically(directory.resolve(entry.getKey()), entry.getValue());
            }
        } catch (IOException e) {
            throw Kit.unwritable(directory, e);
        }
        if (hasWritten) {
            Makefile.countWritten(directory);
        }
        return directory;
    }
}
