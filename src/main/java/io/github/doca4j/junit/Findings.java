package io.github.doca4j.junit;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Compares one kind of the emulator's findings with those that a test expects. */
final class Findings {
    private final String kind;
    private final List<List<String>> expected = new CopyOnWriteArrayList<>();

    Findings(String kind) {
        this.kind = kind;
    }

    void expect(String... texts) {
        expected.add(List.of(texts));
    }

    /** {@return a line for each difference} An expectation accounts for the first finding left that has all its texts. */
    List<String> differences(List<String> found, boolean toleratesOthers) {
        List<String> unexpected = new ArrayList<>(found);
        List<String> differences = new ArrayList<>();
        for (List<String> texts : expected) {
            unexpected.stream()
                    .filter(finding -> texts.stream().allMatch(finding::contains))
                    .findFirst()
                    .ifPresentOrElse(
                            unexpected::remove,
                            () -> differences.add("an expected " + kind + " did not occur: " + texts));
        }
        if (!toleratesOthers) {
            unexpected.forEach(finding -> differences.add("a " + kind + ": " + finding));
        }
        return differences;
    }
}
