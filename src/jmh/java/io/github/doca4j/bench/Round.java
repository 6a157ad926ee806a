package io.github.doca4j.bench;

import static java.util.stream.Collectors.joining;

import io.github.doca4j.internal.base.Commands;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/**
 * Measures everything once, each in a process of its own and next to its baseline. Repeating whole rounds, and not each
 * benchmark by itself, lets a slow minute of the machine touch both sides of a ratio.
 */
final class Round {
    private static final int ITERATION_MILLIS = 200;
    private static final int STARTS = 3;
    private static final String EMULATOR = "emulator";
    private static final String NO_WORK = "no-work";

    /** The one jar that a project gets by depending on doca4j. */
    private static final String API_ONLY = "log4j-api";

    private final Samples samples;
    private final int iterations;
    private final int repeats;

    /** @param repeats how often to take the pairs whose targets are closer than two forks of one benchmark often are */
    Round(Samples samples, int iterations, int repeats) {
        this.samples = samples;
        this.iterations = iterations;
        this.repeats = repeats;
    }

    void run() throws IOException, RunnerException, InterruptedException {
        for (int i = 0; i < repeats; i++) {
            jmh("rpc.twoThreads", RpcBenchmark.class, "ours", 2);
            jmh("rpc", RpcBenchmark.class, "ours", "checkedJni", "bareJni");
            // Bare JNI shares nothing between threads, so it shows how well the machine itself scales.
            jmh("rpc.twoThreadsJni", RpcBenchmark.class, "bareJni", 2);
            jmh("rpc", RpcBenchmark.class, "jna");
            jmh("launch", LaunchBenchmark.class, "ours", "checkedJni");
            // The round trip's forks spread three times as far as its target allows.
            besideC("roundTrip", "copy", "roundTrip");
            jmh("emulator", RdmaBenchmark.class, "write");
            c("rdma_client", "emulator.writeC");
            jmh("emulator", RdmaBenchmark.class, "pipelined");
            c("rdma_client", "emulator.pipelinedC");
        }

        jmh("rpc", RpcBenchmark.class, "bareHandle", "lockedHandle", "jextract");
        c("client-no-work", "rpc.c");
        jmh("launch", LaunchBenchmark.class, "oneLockJni", "signalling", "unawaited", "lockedHandle");
        jmh("access", AccessBenchmark.class, "eventSetAndGet", "copyUpAndDown");
        besideC("rpc");
        for (int i = 0; i < Math.min(repeats, 2); i++) {
            collect(java(StreamCost.class, API_ONLY, "-Xmx512m"));
            c("client", "stream.ringC");
            c("client", "stream.rpcC");
        }
        collect(java(StatisticsCost.class, API_ONLY, "-Xmx512m"));
        c("ping_pong", "emulator.pingPong");
        collect(java(Probes.class, API_ONLY, "-Xmx512m"));
        collect(java(CheckerCost.class, API_ONLY, "-Xmx512m"));
        collect(java(PacketCost.class, API_ONLY, "-Xmx512m"));
        collect(java(ReplayCost.class, API_ONLY, "-Xmx512m"));
        collect(java(EditToResult.class, API_ONLY, "-Xmx512m"));
        collect(BarrierCost.underMpirun(java(BarrierCost.class, API_ONLY, "-Xmx128m")));
        for (int i = 0; i < STARTS * repeats; i++) {
            samples.add("start.emptyMillis", millisToFirstLine(FirstResult.Empty.class, API_ONLY));
            samples.add("start.firstResultMillis", millisToFirstLine(FirstResult.class, API_ONLY));
            samples.add("start.withLog4jCoreMillis", millisToFirstLine(FirstResult.class, "log4j-"));
        }
    }

    private static List<String> jvmOptions(String install) {
        return List.of(
                "--enable-native-access=ALL-UNNAMED",
                "-D" + Built.PROPERTY + "=" + Built.file(""),
                "-Ddoca4j.backend=native",
                "-Ddoca4j.home=" + Built.file(install),
                "-Ddoca4j.cache=" + Built.file("cache"));
    }

    private void jmh(String group, Class<?> benchmark, String... methods) throws RunnerException {
        for (String method : methods) {
            jmh(group + "." + method, benchmark, method, 1);
        }
    }

    private void jmh(String name, Class<?> benchmark, String method, int threads) throws RunnerException {
        RunResult result = new Runner(new OptionsBuilder()
                        .include(Pattern.quote(benchmark.getName() + "." + method) + "$")
                        .mode(Mode.AverageTime)
                        .timeUnit(TimeUnit.NANOSECONDS)
                        .threads(threads)
                        .forks(1)
                        // With a thread on each core, the JIT gets only a share of one, and needs longer.
                        .warmupIterations((iterations + 1) * threads)
                        .warmupTime(TimeValue.milliseconds(ITERATION_MILLIS))
                        .measurementIterations(iterations)
                        .measurementTime(TimeValue.milliseconds(ITERATION_MILLIS))
                        .addProfiler(GCProfiler.class)
                        .jvmArgs(jvmOptions(name.startsWith(EMULATOR) ? EMULATOR : NO_WORK)
                                .toArray(String[]::new))
                        // Otherwise what allocates would be timed on the page faults of a growing heap.
                        .jvmArgsAppend("-Xms128m", "-Xmx128m", "-XX:+AlwaysPreTouch")
                        .shouldFailOnError(true)
                        .output(Built.file("jmh.log").toString())
                        .build())
                .runSingle();
        samples.add(name, result.getPrimaryResult().getStatistics().getPercentile(50));
        samples.add(
                name + ".bytes",
                result.getSecondaryResults().get("gc.alloc.rate.norm").getScore());
    }

    private void besideC(String... operations) throws IOException, RunnerException {
        for (String operation : operations) {
            jmh("emulator", EmulatorBenchmark.class, operation);
            c("client", "emulator." + operation + "C");
        }
    }

    private void c(String program, String name) throws IOException {
        collect(new ProcessBuilder(
                Built.file(program).toString(), name, String.valueOf(iterations * ITERATION_MILLIS)));
    }

    private void collect(ProcessBuilder program) throws IOException {
        Commands.Result result = Commands.run(program, new byte[0], Duration.ofMinutes(2));
        if (result.status() != 0) {
            throw new IOException(program.command() + " failed:\n" + result.errors());
        }
        result.output()
                .lines()
                .map(line -> line.split(" ", 2))
                .forEach(pair -> samples.add(pair[0], Double.parseDouble(pair[1])));
    }

    /** Of the jars on the class path, it keeps those whose names contain the text. */
    private static ProcessBuilder java(Class<?> main, String jars, String... options) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(jvmOptions(EMULATOR));
        command.addAll(List.of(options));
        command.add("-cp");
        command.add(Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> !entry.endsWith(".jar") || entry.contains(jars))
                .collect(joining(File.pathSeparator)));
        command.add(main.getName());
        return new ProcessBuilder(command);
    }

    private static double millisToFirstLine(Class<?> main, String jars) throws IOException, InterruptedException {
        File errors = Built.file("start.log").toFile();
        ProcessBuilder program = java(main, jars).redirectError(errors);
        long start = System.nanoTime();
        Process process = program.start();
        try (BufferedReader output = process.inputReader()) {
            boolean printed = output.readLine() != null;
            double millis = (System.nanoTime() - start) / 1e6;
            if (process.waitFor() != 0 || !printed) {
                throw new IOException(main.getName() + " failed; see " + errors);
            }
            return millis;
        }
    }
}
