package io.github.doca4j.probe;

import static java.util.stream.Collectors.joining;

import io.github.doca4j.Backend;
import io.github.doca4j.internal.base.Json;
import io.github.doca4j.probe.Check.Trait;
import io.github.doca4j.probe.Outcome.Verdict;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs checks one after another, and reports them. */
public final class Probe {
    /** Goes up when a field of the JSON is removed or changes its meaning. */
    private static final int FORMAT_VERSION = 1;

    private record Result(Check check, Outcome outcome) {}

    private final List<Check> chosen;
    private final boolean mayDisrupt;
    private final List<Result> results = new ArrayList<>();

    /**
     * Chooses the named checks and their prerequisites, or all if none is named.
     *
     * @throws IllegalArgumentException if a name is unknown
     */
    public Probe(List<String> names, boolean mayDisrupt) {
        List<Check> named = names.stream().map(Check::named).toList();
        chosen = Check.all().stream()
                .filter(check -> named.isEmpty() || named.contains(check) || check.is(Trait.PREREQUISITE))
                .toList();
        this.mayDisrupt = mayDisrupt;
    }

    static String names() {
        return Check.all().stream().map(Check::name).collect(joining(", "));
    }

    /** Runs the checks, and gives the listener the text of each as it ends. */
    public void run(Place place, Duration timeout, Consumer<String> listener) throws IOException, InterruptedException {
        WorkerProcess worker = null;
        try {
            for (Check check : chosen) {
                Outcome outcome = reasonToSkip(check);
                if (outcome == null) {
                    worker = worker == null ? new WorkerProcess(place) : worker;
                    outcome = worker.run(check, check.deadline(timeout));
                    // What such a check has left behind must not reach the next one.
                    if (outcome.verdict() == Verdict.DIFFERS || check.is(Trait.DISRUPTIVE)) {
                        worker.close();
                        worker = null;
                    }
                }
                results.add(new Result(check, outcome));
                listener.accept(text(check, outcome));
            }
        } finally {
            if (worker != null) {
                worker.close();
            }
        }
    }

    private @Nullable Outcome reasonToSkip(Check check) {
        if (check.is(Trait.DISRUPTIVE) && !mayDisrupt) {
            return Outcome.skipped("it needs --disruptive");
        }
        return with(Verdict.DIFFERS)
                .filter(result -> result.check.is(Trait.PREREQUISITE))
                .findFirst()
                .map(failed -> Outcome.skipped("the check " + failed.check.name() + " failed"))
                .orElse(null);
    }

    private Stream<Result> with(Verdict verdict) {
        return results.stream().filter(result -> result.outcome.verdict() == verdict);
    }

    public boolean foundDifference() {
        return with(Verdict.DIFFERS).findAny().isPresent();
    }

    private static String text(Check check, Outcome outcome) {
        String detail = switch (outcome.verdict()) {
            case AGREES -> outcome.observed();
            case DIFFERS -> "expected: " + check.expected() + "\nobserved: " + outcome.observed();
            case UNKNOWN -> outcome.observed() + " (" + outcome.reason() + ")";
            case SKIPPED -> outcome.reason();
        };
        return "%-8s %-25s %s".formatted(outcome.verdict(), check.name(), detail.replace("\n", "\n" + " ".repeat(35)));
    }

    public String summary() {
        return Stream.of(Verdict.values())
                .map(verdict -> verdict + ": " + with(verdict).count())
                .collect(joining(", "));
    }

    public String toJson(Backend backend) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("formatVersion", FORMAT_VERSION);
        json.put("backend", backend.kind().name().toLowerCase(Locale.ROOT));
        json.put("docaVersion", backend.version());
        json.put("checks", results.stream().map(Probe::fields).toList());
        return Json.write(json);
    }

    private static Map<String, Object> fields(Result result) {
        Outcome outcome = result.outcome;
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("name", result.check.name());
        fields.put("expected", result.check.expected());
        fields.put("observed", outcome.observed());
        fields.put("verdict", outcome.verdict());
        if (!outcome.reason().isEmpty()) {
            fields.put("reason", outcome.reason());
        }
        if (!Double.isNaN(outcome.nanoseconds())) {
            fields.put("nanoseconds", Math.round(outcome.nanoseconds()));
        }
        return fields;
    }
}
