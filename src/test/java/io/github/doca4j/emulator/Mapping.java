package io.github.doca4j.emulator;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A range of a process's addresses, as Linux lists it. */
record Mapping(long start, long end, String permissions) {
    static List<Mapping> of(ProcessHandle process) throws IOException {
        return Files.readAllLines(Path.of("/proc/" + process.pid() + "/maps")).stream()
                .map(line -> {
                    String[] words = line.split("[- ]", 3);
                    return new Mapping(
                            Long.parseUnsignedLong(words[0], 16),
                            Long.parseUnsignedLong(words[1], 16),
                            words[2].substring(0, 4));
                })
                .toList();
    }

    static List<Mapping> ofDpaProcesses() throws IOException {
        List<Mapping> mappings = new ArrayList<>();
        for (ProcessHandle child : ProcessHandle.current().children().toList()) {
            mappings.addAll(of(child));
        }
        return mappings;
    }

    long bytes() {
        return end - start;
    }
}
