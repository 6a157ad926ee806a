package io.github.doca4j.bench;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** The measurements by name, with one value from each fork. */
final class Samples {
    final Map<String, List<Double>> byName = new TreeMap<>();

    void add(String name, double value) {
        byName.computeIfAbsent(name, _ -> new ArrayList<>()).add(value);
    }

    private double[] values(String name) {
        return Objects.requireNonNull(byName.get(name), name).stream()
                .mapToDouble(Double::doubleValue)
                .toArray();
    }

    double median(String name) {
        return median(values(name));
    }

    static double median(double[] values) {
        double[] sorted = Arrays.stream(values).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    /** {@return the median of the rounds' own ratios, since the two sides of each were measured together} */
    double ratio(String ours, String theirs) {
        double[] ratios = values(ours);
        double[] divisors = values(theirs);
        Arrays.setAll(ratios, round -> ratios[round] / divisors[round]);
        return median(ratios);
    }
}
