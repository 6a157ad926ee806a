package io.github.doca4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** A command that has run in this JVM, which is much faster than starting another. */
record Invocation(int status, String output, String errors) {
    static Invocation doca4j(Object... arguments) {
        StringWriter output = new StringWriter();
        StringWriter errors = new StringWriter();
        int status = Main.commandLine()
                .setOut(new PrintWriter(output))
                .setErr(new PrintWriter(errors))
                .execute(words(arguments));
        return new Invocation(status, output.toString().strip(), errors.toString());
    }

    static Invocation tool(String name, Object... arguments) {
        StringWriter messages = new StringWriter();
        PrintWriter writer = new PrintWriter(messages);
        int status = ToolProvider.findFirst(name).orElseThrow().run(writer, writer, words(arguments));
        return new Invocation(status, "", messages.toString());
    }

    static Invocation javac(Path classes, Path... sources) {
        String classPath = System.getProperty("java.class.path");
        return tool(
                "javac",
                "-proc:none",
                "-Xlint:all,-classfile,-path",
                "-Werror",
                "-cp",
                classPath,
                "-d",
                classes,
                sources);
    }

    private static String[] words(Object[] arguments) {
        return Arrays.stream(arguments)
                .flatMap(
                        argument -> argument instanceof Object[] several ? Arrays.stream(several) : Stream.of(argument))
                .map(Object::toString)
                .toArray(String[]::new);
    }

    Invocation succeed() {
        assertThat(status).as(errors).isZero();
        return this;
    }

    Path file() {
        return Path.of(succeed().output);
    }

    void fail(int expected, String... texts) {
        assertThat(errors).contains(texts).doesNotContain("\tat ");
        assertThat(output).isEmpty();
        assertThat(status).isEqualTo(expected);
    }
}
