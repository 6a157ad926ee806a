package io.github.doca4j.probe;

import static io.github.doca4j.probe.Check.Trait.DISRUPTIVE;
import static io.github.doca4j.probe.Check.Trait.HAZARDOUS;
import static io.github.doca4j.probe.Check.Trait.NOT_EMULATED;
import static io.github.doca4j.probe.Check.Trait.PREREQUISITE;
import static io.github.doca4j.probe.Check.Trait.SLOW;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.doca4j.DeviceTrace;
import io.github.doca4j.DocaCallException;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.DpaAppException;
import io.github.doca4j.internal.load.Kit;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.logging.log4j.Level;

/** The toolchain, the libraries, and what a context writes. */
final class SetUpChecks {
    static final List<Check> ALL = List.of(
            new Check(
                    "build",
                    "the dpacc and link lines of Makefile.dpa give an app that loads",
                    _ -> Outcome.of(true, "an app of " + Lab.app().functions().size() + " functions"),
                    PREREQUISITE,
                    SLOW,
                    NOT_EMULATED),
            new Check(
                    "context",
                    "a context starts and has execution units; from a host that takes a partition from dpaeumgmt",
                    SetUpChecks::context,
                    PREREQUISITE,
                    SLOW),
            new Check(
                    "host-functions",
                    "the library has each function of doca_dpa.h that is bound for this release",
                    SetUpChecks::hostFunctions),
            new Check(
                    "device-functions",
                    "the getters of completion elements link from 3.1, and thread_retrigger from 3.5",
                    SetUpChecks::deviceFunctions,
                    NOT_EMULATED),
            new Check(
                    "arguments",
                    "32-bit and 64-bit integers and a struct reach an RPC, which makes 1234 of them",
                    SetUpChecks::arguments,
                    NOT_EMULATED),
            new Check(
                    "narrow-arguments",
                    "an RPC with 8-bit and 16-bit parameters builds, and adds them up to 60195",
                    SetUpChecks::narrowArguments,
                    NOT_EMULATED,
                    HAZARDOUS),
            new Check(
                    "compare-and-swap",
                    "compare-and-swap does not build for a BlueField-3, or faults on one",
                    SetUpChecks::compareAndSwap,
                    DISRUPTIVE,
                    NOT_EMULATED,
                    HAZARDOUS),
            new Check("log-line", "a warning is logged as a line with [WRN] before its text", SetUpChecks::logLine),
            new Check(
                    "trace",
                    "a trace is a line that ends with its five numbers, 11 to 15",
                    SetUpChecks::trace,
                    NOT_EMULATED));

    record Pair(int low, long high) {}

    private SetUpChecks() {}

    private static Outcome context(Lab lab) {
        int units = lab.dpa().limits().availableExecutionUnits();
        return Outcome.of(
                units > 0, units + " execution units on " + lab.device().info());
    }

    private static Outcome hostFunctions(Lab lab) {
        List<String> notInThisRelease = rows("src/main/c/releases.txt")
                .filter(row -> !lab.isAtLeast(row[1]) || (!row[2].equals("-") && lab.isAtLeast(row[2])))
                .map(row -> row[0])
                .toList();
        List<String> missing = rows("jextract/symbols/doca_dpa.txt")
                .filter(row -> row[0].equals("function"))
                .map(row -> row[1])
                .filter(name ->
                        !notInThisRelease.contains(name) && !lab.doca.backend().has(name))
                .toList();
        return Outcome.of(missing.isEmpty(), missing.isEmpty() ? "none is missing" : "missing: " + missing);
    }

    private static Stream<String[]> rows(String file) {
        return lines(Kit.root().resolve(file)).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .map(line -> line.split("\\s+", -1));
    }

    private static List<String> lines(Path file) {
        try {
            return new String(Files.readAllBytes(file), UTF_8).lines().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static DpaApp build(String... definitions) {
        return DpaApp.compiler()
                .source(Lab.source("toolchain.c"))
                .options(definitions)
                .compile();
    }

    private static Outcome deviceFunctions(Lab lab) {
        if (!lab.isAtLeast("3.1")) {
            return Outcome.skipped("they came after DOCA 3.0");
        }
        build("-DNEWER_FUNCTIONS", lab.isAtLeast("3.5") ? "-DRETRIGGER" : "");
        return Outcome.of(true, "those of this release link");
    }

    private static Outcome arguments(Lab lab) {
        long digits = lab.dpa().call("digits", 1, new Pair(2, 3), 4L);
        return Outcome.of(digits == 1234, Long.toString(digits));
    }

    private static Outcome narrowArguments(Lab lab) {
        long sum = lab.device().startDpa(build("-DNARROW_PARAMETERS")).call("add_narrow", -5, 60_000, 200);
        return Outcome.of(sum == 60_195, Long.toString(sum));
    }

    private static Outcome compareAndSwap(Lab lab) {
        try {
            Dpa dpa = lab.device().startDpa(build("-DCOMPARE_AND_SWAP"));
            long swapped = dpa.call("swap_if_zero", dpa.upload(new long[1]));
            return Outcome.of(false, "it builds, runs and returns " + swapped);
        } catch (DpaAppException | DocaCallException refused) {
            return Outcome.of(true, String.valueOf(refused.getMessage()));
        }
    }

    private static Outcome logLine(Lab lab) {
        Dpa dpa = lab.device().dpaBuilder(Lab.app()).logLevel(Level.INFO).start();
        dpa.call("say", 42);
        Path log = dpa.outputDirectory().resolve("device.log");
        Lab.within(Lab.PATIENCE, () -> lines(log).stream().anyMatch(line -> line.contains("probe 42")));
        List<String> written = lines(log);
        return Outcome.of(
                written.stream().anyMatch(line -> line.matches(".*\\[WRN] ?probe 42")), "the log holds " + written);
    }

    private static Outcome trace(Lab lab) {
        List<DeviceTrace> traces = new CopyOnWriteArrayList<>();
        Dpa dpa = lab.device().dpaBuilder(Lab.app()).onTrace(traces::add).start();
        dpa.call("trace", 11);
        boolean isDecoded = Lab.within(Lab.PATIENCE, () -> traces.contains(new DeviceTrace(11, 12, 13, 14, 15)));
        return Outcome.of(
                isDecoded, "the trace file holds " + lines(dpa.outputDirectory().resolve("device.trace")));
    }
}
