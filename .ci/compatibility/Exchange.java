import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;

/** Passes bytes between two processes, through the files of a directory. */
record Exchange(Path directory, String self, String peer) {
    /** The peer may have an emulator and apps to build first. */
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    private static final String FAILED = "failed";

    void publish(String name, byte[] bytes) throws IOException {
        Path draft = Files.write(directory.resolve(self + ".draft"), bytes);
        Files.move(draft, directory.resolve(self + "-" + name), StandardCopyOption.ATOMIC_MOVE);
    }

    /** Ends the peer's waits. */
    void publishFailure() throws IOException {
        publish(FAILED, new byte[0]);
    }

    /** Returns what the peer gives under the same name. */
    byte[] swap(String name, byte[] bytes) throws IOException, InterruptedException {
        publish(name, bytes);
        Path file = directory.resolve(peer + "-" + name);
        Instant deadline = Instant.now().plus(PATIENCE);
        while (!Files.exists(file)) {
            if (Files.exists(directory.resolve(peer + "-" + FAILED))
                    || Instant.now().isAfter(deadline)) {
                throw new AssertionError("The " + peer + " did not get as far as \"" + name + "\".");
            }
            Thread.sleep(10);
        }
        return Files.readAllBytes(file);
    }

    /** Waits until the peer has come to the same point. */
    void meet(String name) throws IOException, InterruptedException {
        swap(name, new byte[0]);
    }
}
