package io.github.doca4j.doctor;

import io.github.doca4j.DeviceInfo;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** What the checks have found so far: findings for people, and the facts behind them for the JSON. */
final class Notes {
    final List<Finding> findings = new ArrayList<>();
    final Map<String, String> libraries = new TreeMap<>();
    /** A version that could not be read is left out. */
    final Map<String, String> versions = new LinkedHashMap<>();

    final Map<DeviceInfo, Map<String, Object>> devices = new LinkedHashMap<>();
    final List<String> missingSymbols = new ArrayList<>();

    void add(Finding finding) {
        findings.add(finding);
    }

    void add(String check, Finding.Status status, String detail, String nextStep) {
        add(new Finding(check, status, detail, nextStep));
    }

    void fail(String check, Exception cause, String nextStep) {
        add(check, Finding.Status.FAILED, Objects.requireNonNullElse(cause.getMessage(), cause.toString()), nextStep);
    }
}
