package io.github.doca4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.testing.Child;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

/** The commands run with no hazard on older releases too. Their own tests run them strictly on the newest. */
class StrictCommandsLongIT {
    /** Runs each argument as a command, so that they share the start of one JVM. */
    static final class Commands {
        public static void main(String[] commands) {
            System.exit(Stream.of(commands)
                    .mapToInt(command -> new CommandLine(Main.class)
                            .setCaseInsensitiveEnumValuesAllowed(true)
                            .execute(command.split(" ", -1)))
                    .max()
                    .orElseThrow());
        }
    }

    @ParameterizedTest
    @CsvSource({"3.0, bluefield-3-arm, launch threads stream rdma comch kv, 14", "3.2, bluefield-3, threads verbs, 7"})
    void demosTheDoctorAndTheBenchmarkPass(String release, String profile, String demos, int checks) {
        Stream<String> commands = Stream.concat(
                Stream.of(demos.split(" ", -1)).map(demo -> "demo " + demo),
                Stream.of("doctor", "flow-dpa-perf --self-test --num-operations 2000 --num-iterations 1 --workers 2"));
        String output = Child.java(Commands.class, "-Ddoca4j.emulator.release=" + release)
                .with(commands.map(command -> command + " --strict --emulate " + profile)
                        .toArray())
                .succeed();
        assertThat(output).contains("imitating DOCA " + release, "DPA can run", "were correct");
        assertThat(output.lines().filter(line -> line.startsWith("OK: "))).hasSize(checks);
    }
}
