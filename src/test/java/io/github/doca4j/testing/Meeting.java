package io.github.doca4j.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.internal.base.Deadline;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Lets the processes of a test pass bytes to each other, through files. Rank 0 is the test's own JVM. */
public record Meeting(Path directory, int rank) {
    private static final Duration START_UP = Duration.ofMinutes(2);

    public static Meeting of(String[] arguments) {
        return new Meeting(Path.of(arguments[0]), Integer.parseInt(arguments[1]));
    }

    /** Runs a program in several processes at once, and fails if any of them does. */
    public static void run(Path directory, int processes, Class<?> main, Consumer<Meeting> firstRank) throws Exception {
        List<Process> others = new ArrayList<>();
        try {
            for (int rank = 1; rank < processes; rank++) {
                others.add(start(directory, rank, main));
            }
            firstRank.accept(new Meeting(directory, 0));
            for (int rank = 1; rank < processes; rank++) {
                Process other = others.get(rank - 1);
                assertThat(other.waitFor(1, TimeUnit.MINUTES) && other.exitValue() == 0)
                        .as(Files.readString(directory.resolve(rank + ".log")))
                        .isTrue();
            }
        } finally {
            others.forEach(Process::destroy);
        }
    }

    public static Process start(Path directory, int rank, Class<?> main) throws IOException {
        return Child.java(main)
                .with(directory, rank)
                .builder()
                .redirectErrorStream(true)
                .redirectOutput(directory.resolve(rank + ".log").toFile())
                .start();
    }

    public void publish(String name, byte[] bytes) {
        try {
            Files.move(
                    Files.write(directory.resolve(rank + ".draft"), bytes),
                    directory.resolve(rank + "-" + name),
                    StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public byte[] await(int from, String name) {
        Path file = directory.resolve(from + "-" + name);
        Deadline deadline = Deadline.after(START_UP);
        try {
            while (!Files.exists(file)) {
                if (!deadline.pause()) {
                    throw new AssertionError("Rank " + from + " never published " + name
                            + (from == 0 ? "" : ": " + Files.readString(directory.resolve(from + ".log"))));
                }
            }
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Swaps with the other of two. */
    public byte[] swap(String name, byte[] bytes) {
        publish(name, bytes);
        return await(1 - rank, name);
    }

    public void barrier(String name, int processes) {
        publish(name, new byte[0]);
        IntStream.range(0, processes).forEach(other -> await(other, name));
    }

    /** Bytes that any rank can work out. */
    public static byte[] pattern(long seed, int length) {
        byte[] bytes = new byte[length];
        new SplittableRandom(seed).nextBytes(bytes);
        return bytes;
    }
}
