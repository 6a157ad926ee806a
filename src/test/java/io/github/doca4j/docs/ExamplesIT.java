package io.github.doca4j.docs;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.testing.Child;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each program of docs/examples in a JVM of its own. A comment {@code // prints TEXT} promises a line of output. */
class ExamplesIT {
    private static final Pattern PROMISE = Pattern.compile("// prints (.+)");

    /** One that takes arguments is run by the test of its feature. */
    static Stream<Path> programs() {
        return Manual.programs().filter(file -> !Manual.read(file).contains("arguments["));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("programs")
    void anExampleRunsAndPrintsWhatItsCommentsSay(Path source) throws ClassNotFoundException {
        List<String> promised = PROMISE.matcher(Manual.read(source))
                .results()
                .map(match -> match.group(1))
                .toList();
        Class<?> program = Class.forName(source.getFileName().toString().replace(".java", ""));

        String output = Child.java(program).succeed();

        assertThat(output).isNotBlank();
        if (!promised.isEmpty()) {
            assertThat(output.lines()).containsSubsequence(promised);
        }
    }
}
