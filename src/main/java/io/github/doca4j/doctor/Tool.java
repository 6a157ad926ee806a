package io.github.doca4j.doctor;

import io.github.doca4j.internal.base.Commands;
import io.github.doca4j.internal.load.Version;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A program that is asked for its version. */
final class Tool {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final Pattern DOTTED_TRIPLE = Pattern.compile("(\\d{1,4}\\.\\d{1,4}\\.\\d+)");

    private final ProcessBuilder builder;

    Tool(Object... command) {
        builder =
                new ProcessBuilder(Arrays.stream(command).map(Object::toString).toList()).redirectErrorStream(true);
    }

    Tool with(String variable, String value) {
        builder.environment().put(variable, value);
        return this;
    }

    /** {@return what it prints, unless it is missing, fails or hangs} */
    Optional<String> output() {
        try {
            Commands.Result result = Commands.run(builder, new byte[0], TIMEOUT);
            return result.status() == 0 ? Optional.of(result.output()) : Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** {@return the pattern's first group, where it first matches the output} */
    Optional<String> find(Pattern pattern) {
        return output().map(pattern::matcher).filter(Matcher::find).map(matcher -> matcher.group(1));
    }

    Optional<Version> version() {
        return find(DOTTED_TRIPLE).flatMap(Version::parse);
    }
}
