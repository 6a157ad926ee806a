package io.github.doca4j.doctor;

import static java.util.stream.Collectors.joining;

import io.github.doca4j.Backend;
import io.github.doca4j.DocaLoadException;
import io.github.doca4j.internal.load.Kit;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Looks up each function of the lists that the bindings are generated from. */
final class SymbolCheck {
    private static final String CHECK = "symbols";
    private static final String FUNCTION = "function ";
    private static final int NAMES_SHOWN = 5;

    private SymbolCheck() {}

    static void run(Backend backend, Notes notes) {
        List<String> bound;
        try {
            bound = boundFunctions();
        } catch (IOException | DocaLoadException e) {
            notes.add(Finding.unknown(CHECK, "the list of functions cannot be read: " + e.getMessage()));
            return;
        }
        bound.stream().filter(function -> !backend.has(function)).forEach(notes.missingSymbols::add);
        List<String> missing = notes.missingSymbols.stream()
                .filter(name -> !GpiCheck.owns(name))
                .toList();
        if (missing.isEmpty()) {
            notes.add(Finding.ok(CHECK, "none is missing outside GPI"));
        } else {
            notes.add(
                    CHECK,
                    Finding.Status.ABSENT,
                    describe(missing),
                    "Nothing, unless you need one of them: no DOCA release has them all, and each costs only its own feature.");
        }
    }

    static String describe(List<String> missing) {
        String shown = missing.stream().limit(NAMES_SHOWN).collect(joining(", ", "this install lacks ", ""));
        return missing.size() <= NAMES_SHOWN
                ? shown
                : shown + " and " + (missing.size() - NAMES_SHOWN) + " more, which the JSON lists";
    }

    private static List<String> boundFunctions() throws IOException {
        List<String> functions = new ArrayList<>();
        try (DirectoryStream<Path> lists = Files.newDirectoryStream(Kit.root().resolve("jextract/symbols"), "*.txt")) {
            for (Path list : lists) {
                Files.readAllLines(list).stream()
                        .filter(line -> line.startsWith(FUNCTION))
                        .forEach(line -> functions.add(line.substring(FUNCTION.length())));
            }
        }
        return functions.stream().sorted().toList();
    }
}
