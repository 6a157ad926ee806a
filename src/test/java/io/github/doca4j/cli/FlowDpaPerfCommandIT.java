package io.github.doca4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.Backend;
import io.github.doca4j.internal.base.Commands;
import io.github.doca4j.testing.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FlowDpaPerfCommandIT {
    private static Child command(String options) {
        return Child.cli((Object[]) ("flow-dpa-perf " + options).trim().split(" ", -1));
    }

    private static double number(String json, String field) {
        Matcher value =
                Pattern.compile('"' + field + "\": \\[?\\s*([-+.\\dE]+)").matcher(json);
        assertThat(value.find()).as("%s in %s", field, json).isTrue();
        return Double.parseDouble(value.group(1));
    }

    @Test
    void itRunsWithNoOptions() {
        assertThat(command("").succeed())
                .containsSubsequence(
                        "doca4j flow-dpa-perf",
                        Backend.current().toString(),
                        "Device:",
                        "not comparable",
                        "completion-threshold  64",
                        "Iteration 5:",
                        "Average:",
                        "Median:",
                        "Maximum:",
                        "Standard deviation:",
                        "Kops/sec",
                        "were correct");
    }

    @Test
    void jsonHasTheRateOfItsOwnTimes() {
        Commands.Result result = command(
                        "--json --strict --self-test --num-operations 1001 --num-iterations 1 --workers 3 --operation disable-enable")
                .run();
        String json = result.output();
        assertThat(json)
                .startsWith("{")
                .endsWith("}")
                .contains(
                        "\"format_version\": 1",
                        "\"removal\": \"disabled\"",
                        "\"standard_deviation_seconds\": null",
                        "\"backend\": \"" + Backend.current().kind().name().toLowerCase(Locale.ROOT) + '"');
        assertThat(List.of(number(json, "num_operations"), number(json, "requests")))
                .containsOnly(1001.0);
        assertThat(number(json, "kops_per_sec")).isEqualTo(1001 / number(json, "iteration_seconds") / 1000);
        assertThat(result.errors()).contains("do not quote");
    }

    @Test
    void aSweepGivesARowWithABarForEachCombination() {
        Commands.Result result = command("--num-operations 200 --workers 1,2 --work-policy sequential,random")
                .run();
        assertThat(result.errors()).contains("Smoke run passed");
        assertThat(result.output().lines().filter(line -> line.matches(" +\\d +[12] +(sequential|random) .* #+")))
                .hasSize(4);
    }

    @Test
    void aBrokenRuleIsWrongUsage() {
        assertThat(command("--workers 2,9").fail(2)).startsWith("doca4j: --workers must be from 1 to 8, not 9.");
    }

    @Test
    void aSignalEndsItWithAReportOfWhatFinished(@TempDir Path directory) throws IOException, InterruptedException {
        Path output = directory.resolve("output");
        Path errors = directory.resolve("errors");
        Process process = command("--json --num-iterations 2 --num-operations 100,1000000000000")
                .builder()
                .redirectOutput(output.toFile())
                .redirectError(errors.toFile())
                .start();
        try {
            while (!Files.readString(errors).contains("Progress: run 2 of 2")) {
                assertThat(process.waitFor(50, TimeUnit.MILLISECONDS))
                        .as(Files.readString(errors))
                        .isFalse();
            }
            // The JVM treats SIGTERM as it does SIGINT, which a build in the background ignores.
            process.destroy();
            assertThat(process.waitFor()).isEqualTo(143);
        } finally {
            process.destroyForcibly();
        }
        assertThat(Files.readString(output)).contains("\"interrupted\": true").containsOnlyOnce("kops_per_sec");
        assertThat(number(Files.readString(output), "requests")).isEqualTo(200);
        assertThat(Files.readString(errors)).doesNotContain("Exception", "At exit", "doca4j: Cannot");
    }
}
