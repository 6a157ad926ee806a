package io.github.doca4j.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.doca4j.internal.base.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Tells a rank from a process that a rank has started, which inherits all the variables that the launcher set. */
final class Ancestors {
    private static final List<String> PLACE_VARIABLES = List.of("PMIX_NAMESPACE", "PMIX_RANK");

    /** A shell, a debugger or a build tool that only passes the place on has loaded neither of these. */
    private static final List<String> LIBRARIES_OF_A_RANK = List.of("/libpmix.so", "/libdoca_common.so");

    private Ancestors() {}

    /** {@return whether the place that this process's environment names belongs to one of its ancestors} */
    static boolean holdThisPlace() {
        List<String> place = PLACE_VARIABLES.stream()
                .map(name -> name + "=" + Settings.environment(name).orElse(""))
                .toList();
        return Stream.iterate(
                        ProcessHandle.current().parent(),
                        Optional::isPresent,
                        process -> process.flatMap(ProcessHandle::parent))
                .anyMatch(process -> holds(process.orElseThrow(), place));
    }

    private static boolean holds(ProcessHandle process, List<String> place) {
        Path folder = Path.of("/proc", String.valueOf(process.pid()));
        try {
            String libraries = Files.readString(folder.resolve("maps"), ISO_8859_1);
            return LIBRARIES_OF_A_RANK.stream().anyMatch(libraries::contains)
                    && List.of(Files.readString(folder.resolve("environ"), ISO_8859_1)
                                    .split("\0"))
                            .containsAll(place);
        } catch (IOException goneOrAnotherUsers) {
            return false;
        }
    }
}
