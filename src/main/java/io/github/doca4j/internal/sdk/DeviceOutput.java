package io.github.doca4j.internal.sdk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.github.doca4j.DocaException;
import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.base.Directories;
import io.github.doca4j.internal.base.Logs;
import io.github.doca4j.internal.base.OpenFiles;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.apache.logging.log4j.Level;
import org.jspecify.annotations.Nullable;

/** The files into which DOCA writes a context's log, traces and crash reports, in a directory of their own. */
public final class DeviceOutput {
    private static final String LOG_NAME = "device.log";
    private static final int CRASH_LINES = 16;
    private static final int TRACE_WORDS = 5;

    private final Path directory;
    private final List<Tail> tails = new CopyOnWriteArrayList<>();
    private final Delivery logLines;
    private final Delivery traceLines;
    private Level lastLevel = Level.INFO;
    private volatile @Nullable String lastError;

    private DeviceOutput(Path directory) {
        this.directory = directory;
        ClassLoader application = Thread.currentThread().getContextClassLoader();
        logLines = new Delivery("log lines of kernels", application);
        traceLines = new Delivery("traces of kernels", application);
    }

    public static DeviceOutput open(Consumer<long[]> traces) {
        Path temporary = Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath();
        DeviceOutput output = null;
        try {
            output = new DeviceOutput(Directories.createUnique(temporary, "doca4j-dpa-"));
            output.follow(traces);
            return output;
        } catch (IOException e) {
            if (output != null) {
                output.close();
            }
            throw new DocaException(
                    "Cannot create the context's log files in " + temporary + " (" + e + "). "
                            + OpenFiles.orElse("Set -Djava.io.tmpdir to a writable directory."),
                    e);
        }
    }

    private void follow(Consumer<long[]> traces) throws IOException {
        tails.add(Tail.follow(Files.createFile(logFile()), this::takeLog));
        tails.add(Tail.follow(
                Files.createFile(traceFile()), lines -> traceLines.offer(lines, line -> decodeTrace(line, traces))));
    }

    public Path logFile() {
        return directory.resolve(LOG_NAME);
    }

    public Path traceFile() {
        return directory.resolve("device.trace");
    }

    private void takeLog(String lines) {
        String error = LogLine.lastError(lines);
        if (error != null) {
            lastError = error;
        }
        logLines.offer(lines, this::log);
    }

    private void log(String raw) {
        LogLine line = LogLine.parse(raw, lastLevel);
        lastLevel = line.level();
        Logs.kernel().log(line.level(), "{}", line.text());
    }

    /** The format is not published, so the last five numbers of a line are taken. Other lines are logged. */
    private static void decodeTrace(String line, Consumer<long[]> traces) {
        long[] numbers = LogLine.numbers(line);
        if (numbers.length < TRACE_WORDS) {
            Logs.kernel().info("{}", LogLine.printable(line));
        } else {
            traces.accept(Arrays.copyOfRange(numbers, numbers.length - TRACE_WORDS, numbers.length));
        }
    }

    /** Waits until what DOCA has written so far is delivered. The caller holds no lock. */
    public void flush(Deadline deadline) {
        tails.forEach(Tail::read);
        logLines.await(deadline);
        traceLines.await(deadline);
        HostLog.flush(deadline);
    }

    public Optional<String> lastError() {
        tails.getFirst().read();
        return Optional.ofNullable(lastError);
    }

    /** DOCA names it after the log file and the process. */
    public @Nullable Path crashFile() {
        String[] names = directory.toFile().list((_, name) -> name.startsWith(LOG_NAME) && name.endsWith(".crash"));
        return names == null || names.length == 0 ? null : directory.resolve(names[0]);
    }

    /** {@return what happened and where, as the start of the crash file has it} */
    public String describeCrash(@Nullable Path file) {
        if (file == null) {
            return "A kernel has crashed. DOCA writes its crash file to " + directory + ".";
        }
        try (InputStream stream = new FileInputStream(file.toFile())) {
            String head = new String(stream.readNBytes(4096), UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank())
                    .limit(CRASH_LINES)
                    .collect(joining("\n  "));
            return LogLine.printable(head) + "\nCrash file: " + file;
        } catch (IOException e) {
            return "A kernel has crashed. Crash file " + file + " cannot be read: " + e.getMessage();
        }
    }

    /** Reads the rest, which is still delivered, and removes the files apart from crash reports. */
    public void close() {
        tails.forEach(Tail::close);
        files().reversed().forEach(File::delete);
    }

    /** Has the JVM remove the files after all shutdown hooks, since a kernel that one of them calls may still log or crash. */
    public void removeFilesAfterHooks() {
        files().forEach(File::deleteOnExit);
    }

    /** They are deleted last to first. A directory that holds a crash file stays. */
    private List<File> files() {
        return List.of(directory.toFile(), logFile().toFile(), traceFile().toFile());
    }
}
