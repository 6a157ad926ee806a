package io.github.doca4j.internal.base;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Runs a program without a shell, so that its arguments stay text. */
public final class Commands {
    public record Result(int status, String output, String errors) {}

    private Commands() {}

    public static Result run(Duration timeout, String... command) throws IOException {
        return run(new ProcessBuilder(command), new byte[0], timeout);
    }

    public static Result run(ProcessBuilder builder, byte[] input, Duration timeout) throws IOException {
        String name = builder.command().getFirst();
        Process process = builder.start();
        try {
            Deadline deadline = Deadline.after(timeout);
            Future<String> output = read(process.getInputStream());
            Future<String> errors = read(process.getErrorStream());
            try (OutputStream stdin = process.getOutputStream()) {
                stdin.write(input);
            } catch (IOException endedEarly) {
                // Its status and messages say why.
            }
            if (!process.waitFor(deadline.remainingNanos(), TimeUnit.NANOSECONDS)) {
                throw new TimeoutException();
            }
            return new Result(
                    process.exitValue(),
                    output.get(deadline.remainingNanos(), TimeUnit.NANOSECONDS).stripTrailing(),
                    errors.get(deadline.remainingNanos(), TimeUnit.NANOSECONDS).stripTrailing());
        } catch (TimeoutException e) {
            throw new IOException(name + " did not finish within " + timeout.toSeconds() + " s", e);
        } catch (ExecutionException e) {
            throw new IOException("cannot read the output of " + name, e);
        } catch (InterruptedException e) {
            throw Deadline.interrupted(name);
        } finally {
            if (process.isAlive()) {
                process.descendants().forEach(ProcessHandle::destroy);
                process.destroy();
            }
        }
    }

    private static Future<String> read(InputStream stream) {
        FutureTask<String> task = new FutureTask<>(() -> {
            try (stream) {
                return new String(stream.readAllBytes(), UTF_8);
            }
        });
        Daemons.start("command-output", task);
        return task;
    }
}
