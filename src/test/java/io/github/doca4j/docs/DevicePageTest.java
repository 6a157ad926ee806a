package io.github.doca4j.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps the reference of the device side complete. */
class DevicePageTest {
    private static final String NAME = "(?:doca_dpa_dev|DOCA_DPA_DEV_LOG|__dpa)_";
    private static final Pattern ROW = Pattern.compile("(?m)^\\| (`" + NAME + "[^|]*)\\| ([^|]*) \\|(.*)$");
    private static final Pattern LISTED = Pattern.compile("`([\\w*]+)`");
    private static final Pattern DECLARED = Pattern.compile("\\b(" + NAME + "\\w+)\\(");

    private record Row(String names, String where) {
        Stream<String> patterns() {
            return LISTED.matcher(names).results().map(name -> name.group(1).replace("*", ".*"));
        }

        boolean covers(String function) {
            return patterns().anyMatch(function::matches);
        }
    }

    private final List<Row> rows = ROW.matcher(Manual.read(Path.of("docs/device.md")))
            .results()
            .map(row -> new Row(row.group(1), row.group(2)))
            .toList();

    private static Stream<MatchResult> find(Pattern pattern, String directory, String files) throws IOException {
        try (Stream<Path> listed = Files.walk(Path.of(directory))) {
            return listed.filter(file -> file.getFileName().toString().matches(files)).toList().stream()
                    .flatMap(file -> pattern.matcher(Manual.read(file)).results());
        }
    }

    @Test
    void everyFunctionHasExactlyOneRowAndNoNameIsStale() throws IOException {
        List<String> functions = find(DECLARED, "src/main/c/include", "(doca_dpa_dev.*|dpaintrin)\\.h")
                .map(name -> name.group(1))
                .distinct()
                .toList();

        assertThat(functions).contains("doca_dpa_dev_yield", "__dpa_thread_memory_writeback");
        assertThat(functions)
                .allSatisfy(function -> assertThat(rows)
                        .as(function)
                        .filteredOn(row -> row.covers(function))
                        .hasSize(1));
        assertThat(rows.stream().flatMap(Row::patterns))
                .allMatch(pattern -> functions.stream().anyMatch(function -> function.matches(pattern)));
    }

    @Test
    void whatTheEmulatorConfinesToOneKindOfRunIsListedSo() throws IOException {
        Pattern confined = Pattern.compile("(doca_dpa_dev_\\w+)\\([^)]*\\) \\{\\s+ONLY_IN\\(RUN_(\\w+)");

        assertThat(rows).map(Row::where).isSubsetOf("any", "launch", "RPC", "thread");
        assertThat(find(confined, "src/main/c/device", ".*\\.c"))
                .isNotEmpty()
                .allSatisfy(rule -> assertThat(rows)
                        .filteredOn(row -> row.covers(rule.group(1)))
                        .map(Row::where)
                        .containsExactly(rule.group(2).toLowerCase(Locale.ROOT)));
    }
}
