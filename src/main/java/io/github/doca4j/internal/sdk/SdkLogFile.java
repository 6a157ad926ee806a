package io.github.doca4j.internal.sdk;

import static io.github.doca4j.raw.doca_log_h.doca_log_backend_create_with_fd_sdk;

import io.github.doca4j.internal.base.Directories;
import io.github.doca4j.internal.libc.libc_h;
import io.github.doca4j.raw.doca_log_h;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/**
 * The file to which DOCA's host libraries log, and the log backend that writes it.
 *
 * <p>DOCA has no call that destroys a backend, so the process gets one for good, which every copy of doca4j in it shares.
 * It is a file and not a pipe, so that DOCA never blocks while no copy reads it. The file is deleted at once, and a later
 * copy finds it by its last name, which /proc/self/fd still shows and which holds the backend's address.
 *
 * @param path a path that opens the file
 */
record SdkLogFile(Path path, MemorySegment backend) {
    private static final Path DESCRIPTORS = Path.of("/proc/self/fd");

    /** A string constant is one object in the whole JVM, so its monitor also holds off other class loaders. */
    private static final Object ALL_COPIES = "io.github.doca4j: the SDK's log file";

    static SdkLogFile findOrCreate() throws IOException {
        // The function's address tells apart the libraries of different installs.
        String prefix = "doca4j-sdk-log-"
                + doca_log_h.doca_log_backend_create_with_fd_sdk$address().address() + "-";
        synchronized (ALL_COPIES) {
            for (String descriptor :
                    Objects.requireNonNullElse(DESCRIPTORS.toFile().list(), new String[0])) {
                String name = nameOf(descriptor);
                if (name.startsWith(prefix)) {
                    // Other copies' readers have that name too and may close, so the name gives the writer's number.
                    String[] parts = name.substring(prefix.length()).split("-", -1);
                    return new SdkLogFile(
                            DESCRIPTORS.resolve(parts[0]), MemorySegment.ofAddress(Long.parseLong(parts[1])));
                }
            }
            return create(prefix);
        }
    }

    private static String nameOf(String descriptor) {
        try {
            return String.valueOf(
                    Files.readSymbolicLink(DESCRIPTORS.resolve(descriptor)).getFileName());
        } catch (IOException closedMeanwhile) {
            return "";
        }
    }

    private static SdkLogFile create(String prefix) throws IOException {
        Path directory = Directories.createUnique(Path.of(System.getProperty("java.io.tmpdir")), "doca4j-sdk-");
        try (Arena arena = Arena.ofConfined()) {
            Path path = directory.resolve("log");
            MemorySegment file = libc_h.fopen(arena.allocateFrom(path.toString()), arena.allocateFrom("ae"));
            if (file.address() == 0) {
                throw new IOException("cannot create " + path);
            }
            int descriptor = libc_h.fileno(file);
            MemorySegment out = Out.cell(arena);
            int code = doca_log_backend_create_with_fd_sdk(descriptor, out);
            if (code != 0) {
                libc_h.fclose(file);
                throw new IOException("doca_log_backend_create_with_fd_sdk failed with " + code);
            }
            Files.move(path, directory.resolve(prefix + descriptor + "-" + Out.read(out) + "-"));
            return new SdkLogFile(
                    DESCRIPTORS.resolve(Integer.toString(descriptor)), MemorySegment.ofAddress(Out.read(out)));
        } finally {
            Directories.delete(directory.toFile());
        }
    }
}
