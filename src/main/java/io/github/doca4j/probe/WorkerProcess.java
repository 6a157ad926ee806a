package io.github.doca4j.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.doca4j.internal.base.Directories;
import io.github.doca4j.internal.base.Settings;
import io.github.doca4j.internal.load.Kit;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** A {@link Worker} in a process of its own: only killing it ends a native call that hangs, and frees the device. */
final class WorkerProcess implements AutoCloseable {
    private static final Duration EXIT_PATIENCE = Duration.ofSeconds(10);

    private final Path scratch;
    private final Process process;
    /** An empty one says that the worker has ended. */
    private final BlockingQueue<Optional<Outcome>> answers = new LinkedBlockingQueue<>();

    WorkerProcess(Place place) throws IOException {
        scratch = Directories.createUnique(
                Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath(), "doca4j-probe-");
        process = new ProcessBuilder(command(place, scratch))
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        Thread.ofPlatform().daemon().name("doca4j-probe-answers").start(this::readAnswers);
    }

    private static List<String> command(Place place, Path scratch) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-XX:ErrorFile=" + scratch.resolve("crash.log"),
                "-cp",
                System.getProperty("java.class.path")));
        System.getProperties().stringPropertyNames().stream()
                .filter(name -> name.matches("(doca4j|log4j2)\\..*|java\\.library\\.path"))
                .forEach(name -> command.add("-D" + name + "=" + System.getProperty(name)));
        // The checks provoke warnings and errors on purpose, and the report has what matters of them.
        if (!"debug".equals(System.getProperty("doca4j.cli.level"))) {
            command.add("-Dlog4j2.configurationFile=io/github/doca4j/cli/log4j2-silent.properties");
        }
        command.addAll(List.of(
                "-D" + Settings.CACHE + "=" + Kit.cache(),
                "-Djava.io.tmpdir=" + scratch,
                Worker.class.getName(),
                place.device(),
                place.rdmaDevice(),
                Integer.toString(place.gidIndex())));
        command.addAll(place.cable());
        return command;
    }

    private void readAnswers() {
        try (BufferedReader lines = process.inputReader(UTF_8)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                int mark = line.indexOf(Worker.MARK);
                if (mark < 0) {
                    System.err.println(line);
                } else {
                    answers.add(Optional.of(Outcome.decode(line.substring(mark + Worker.MARK.length()))));
                }
            }
        } catch (IOException killed) {
            // That is an end like any other.
        } finally {
            answers.add(Optional.empty());
        }
    }

    /** A hang or a crash is a difference, after which this worker is of no more use. */
    Outcome run(Check check, Duration deadline) throws InterruptedException {
        try {
            process.getOutputStream().write((check.name() + "\n").getBytes(UTF_8));
            process.getOutputStream().flush();
        } catch (IOException ended) {
            // The answer says so.
        }
        Optional<Outcome> answer = answers.poll(deadline.toMillis(), TimeUnit.MILLISECONDS);
        if (answer == null) {
            return Outcome.of(false, "it hung, and was killed after " + deadline.toSeconds() + " s");
        }
        return answer.orElse(Outcome.of(false, "its process crashed. Run this check again with --only and --debug"));
    }

    @Override
    public void close() {
        List<ProcessHandle> descendants = process.descendants().toList();
        process.destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
        // The driver frees the worker's contexts as it exits, but a call that is stuck in the kernel can prevent that.
        process.onExit()
                .completeOnTimeout(process, EXIT_PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        Directories.delete(scratch.toFile());
    }
}
