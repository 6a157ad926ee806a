package io.github.doca4j.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.doca4j.cli.Main;
import io.github.doca4j.internal.base.Commands;
import io.github.doca4j.internal.load.Install;
import io.github.doca4j.internal.load.Kit;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Another process, for what a JVM can do only once and for the project's scripts. */
public final class Child {
    /** A JVM option. Without it, the tests' own configuration of Log4j drops all that a child logs. */
    public static final String LOG_TO_STDERR = "-Dlog4j2.configurationFile=io/github/doca4j/cli/log4j2.properties";

    private final List<String> command = new ArrayList<>();
    private final Map<String, String> environment = new HashMap<>();
    private Path directory = Path.of("");
    private String input = "";

    private Child() {}

    public static Child of(Object... command) {
        return new Child().with(command);
    }

    /** A JVM like this one, on the same backend unless the options say otherwise. */
    public static Child java(Class<?> main, String... options) {
        return jvm("--enable-native-access=ALL-UNNAMED")
                .with((Object[]) options)
                .with(main.getName());
    }

    public static Child jvm(String... options) {
        return of(
                        Path.of(System.getProperty("java.home"), "bin", "java"),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        "-Ddoca4j.cache=" + Kit.cache(),
                        "-Ddoca4j.backend=" + System.getProperty("doca4j.backend", "auto"))
                .with((Object[]) options);
    }

    /** The command line, with only the settings that a user would have. */
    public static Child cli(Object... arguments) {
        return java(Main.class).with(arguments);
    }

    /** Builds the emulator as a given release, once, and returns its tree. */
    public static Path emulatorTree(String release) {
        Path home = Kit.root().resolve("emulator-" + release + "-" + Install.architecture());
        return Path.of(of(Kit.root().resolve("src/main/c/build"), "--release", release, home)
                .succeed());
    }

    public static boolean isInstalled(String program) {
        return of("sh", "-c", "command -v \"$0\"", program).run().status() == 0;
    }

    /** CI has every tool, so there a missing one is a failure and no reason to skip. */
    public static void assumeInstalled(String program) {
        assumeTrue(System.getenv("CI") != null || isInstalled(program), program + " is not installed");
    }

    public Child with(Object... arguments) {
        Arrays.stream(arguments).map(Object::toString).forEach(command::add);
        return this;
    }

    public Child env(String name, Object value) {
        environment.put(name, value.toString());
        return this;
    }

    public Child in(Path workingDirectory) {
        directory = workingDirectory;
        return this;
    }

    public Child input(String text) {
        input = text;
        return this;
    }

    public ProcessBuilder builder() {
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(directory.toAbsolutePath().toFile());
        builder.environment().putAll(environment);
        return builder;
    }

    public Commands.Result run() {
        try {
            return Commands.run(builder(), input.getBytes(UTF_8), Duration.ofMinutes(3));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** {@return its standard output} */
    public String succeed() {
        Commands.Result result = run();
        assertThat(result.status())
                .as("%s%n%s%n%s", command, result.output(), result.errors())
                .isZero();
        return result.output();
    }

    /** {@return its standard error} */
    public String fail(int status) {
        Commands.Result result = run();
        assertThat(result.status())
                .as("%s%n%s%n%s", command, result.output(), result.errors())
                .isEqualTo(status);
        return result.errors();
    }
}
