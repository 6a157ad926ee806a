package io.github.doca4j.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.github.doca4j.internal.base.Digests;
import io.github.doca4j.internal.base.Directories;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.function.UnaryOperator;

/** Writes the files of a user's build. */
final class Outputs {
    private Outputs() {}

    /** A file that is already right keeps its date, so that the build tool need not redo what depends on it. */
    static void write(Path file, byte[] bytes) throws IOException {
        try {
            Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
            var _ = Directories.writeAtomically(file.toAbsolutePath(), bytes);
        } catch (IOException e) {
            throw new IOException(
                    "Cannot write " + file + " (" + e + "). Choose a directory that you can write to.", e);
        }
    }

    /**
     * Writes text under a first line that holds its digest, by which a later run knows that the file is ours and unedited.
     *
     * @param firstLine makes that line from the digest
     */
    static void writeGenerated(Path file, UnaryOperator<String> firstLine, String text) throws IOException {
        if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            String old = Files.isRegularFile(file) ? new String(Files.readAllBytes(file), UTF_8) : "";
            // Git may have checked the file out with other line ends, and an editor may have added a byte order mark.
            old = old.replace("\r\n", "\n").replaceFirst("^\uFEFF", "");
            if (!old.equals(marked(firstLine, old.substring(old.indexOf('\n') + 1)))) {
                throw new IOException(
                        file
                                + " was not written by doca4j, or has been edited since, so it is left alone. Move or delete it.");
            }
        }
        write(file, marked(firstLine, text).getBytes(UTF_8));
    }

    private static String marked(UnaryOperator<String> firstLine, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return firstLine.apply(Digests.sha256(bytes).substring(0, 16)) + "\n" + text;
    }
}
