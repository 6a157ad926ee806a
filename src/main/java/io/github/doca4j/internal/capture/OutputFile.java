package io.github.doca4j.internal.capture;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * A file that is written aside and takes its name only when it is whole, so that a failed run leaves an earlier one alone. A
 * pipe or a device is written directly. A name that ends in {@code .gz} is compressed.
 */
public final class OutputFile extends OutputStream {
    private static final int GZIP_BUFFER_BYTES = 1 << 16;

    private final Path name;
    private final Path target;
    private final @Nullable Path aside;
    private final OutputStream stream;

    private OutputFile(Path name) throws IOException {
        this.name = name;
        boolean replaces = Files.isRegularFile(name);
        if (replaces && !Files.isWritable(name)) {
            throw new AccessDeniedException(name.toString());
        }
        target = replaces ? name.toRealPath() : name;
        aside = replaces || !Files.exists(name) ? target.resolveSibling(".doca4j-" + UUID.randomUUID()) : null;
        OutputStream file;
        if (aside == null) {
            file = Files.newOutputStream(name, StandardOpenOption.WRITE);
        } else {
            file = Files.newOutputStream(aside, StandardOpenOption.CREATE_NEW);
            // This covers Ctrl-C.
            aside.toFile().deleteOnExit();
            if (replaces) {
                keepPermissions(target, aside);
            }
        }
        stream = name.toString().endsWith(".gz") ? new GZIPOutputStream(file, GZIP_BUFFER_BYTES) : file;
    }

    private static void keepPermissions(Path old, Path replacement) {
        try {
            Files.setPosixFilePermissions(replacement, Files.getPosixFilePermissions(old));
        } catch (IOException | UnsupportedOperationException e) {
            // Such a file system gives all its files the same permissions.
        }
    }

    public static OutputFile create(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw new IOException("Cannot write " + file + ": it is a directory. Name a file.");
        }
        try {
            return new OutputFile(file);
        } catch (IOException e) {
            throw failure(file, e);
        }
    }

    private static IOException failure(Path file, IOException cause) {
        String reason = switch (cause) {
            case NoSuchFileException _ -> "its directory does not exist";
            case AccessDeniedException _ -> "permission denied";
            default -> String.valueOf(cause.getMessage());
        };
        return new IOException("Cannot write " + file + ": " + reason + ".", cause);
    }

    @Override
    public void write(int oneByte) throws IOException {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        try {
            stream.write(bytes, offset, length);
        } catch (IOException e) {
            throw failure(name, e);
        }
    }

    /** Gives the file its name. */
    public void commit() throws IOException {
        try {
            stream.close();
            if (aside != null) {
                Files.move(aside, target, StandardCopyOption.ATOMIC_MOVE);
            }
        } catch (IOException e) {
            throw failure(name, e);
        }
    }

    /** Discards it, unless it has been committed. */
    @Override
    public void close() throws IOException {
        try {
            stream.close();
        } finally {
            if (aside != null) {
                Files.deleteIfExists(aside);
            }
        }
    }
}
