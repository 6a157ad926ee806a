package io.github.doca4j.doctor;

import static java.util.stream.Collectors.joining;

import io.github.doca4j.Backend;
import io.github.doca4j.internal.base.Json;
import io.github.doca4j.internal.load.Install;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the {@link Doctor} found. It prints as {@code doca4j doctor} does. */
public final class Report {
    /** Goes up when a field of the JSON is removed or changes its meaning. */
    private static final int FORMAT_VERSION = 1;

    private final @Nullable Backend backend;
    private final Notes notes;

    Report(@Nullable Backend backend, Notes notes) {
        this.backend = backend;
        this.notes = notes;
    }

    /** {@return the backend that was examined, unless none could be loaded} */
    public Optional<Backend> backend() {
        return Optional.ofNullable(backend);
    }

    /** {@return whether a kernel was built and gave the right result} On the emulator, that says nothing of hardware. */
    public boolean canRunDpa() {
        return passed(SmokeTest.CHECK);
    }

    private boolean passed(String check) {
        return notes.findings.stream()
                .anyMatch(finding -> finding.check().equals(check) && finding.status() == Finding.Status.OK);
    }

    /** {@return the checks that could be made, in their order} */
    public List<Finding> findings() {
        return List.copyOf(notes.findings);
    }

    /** {@return the whole report, to attach to a bug report} */
    public String toJson() {
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("formatVersion", FORMAT_VERSION);
        json.put("backend", backend == null ? "none" : lowerCase(backend.kind()));
        json.put("backendReason", backend().map(Backend::reason).orElse(null));
        json.put("home", backend().map(Backend::home).orElse(null));
        json.put("canRunDpa", canRunDpa());
        json.put("platform", platform());
        json.put("libraries", notes.libraries);
        json.put("versions", notes.versions);
        json.put("devices", notes.devices.values());
        json.put("missingSymbols", notes.missingSymbols);
        json.put("findings", notes.findings.stream().map(Report::fields).toList());
        return Json.write(json);
    }

    private static Map<String, @Nullable Object> platform() {
        Map<String, @Nullable Object> platform = new LinkedHashMap<>();
        platform.put("doca4j", Report.class.getPackage().getImplementationVersion());
        platform.put("java", Runtime.version());
        platform.put("os", System.getProperty("os.name") + " " + System.getProperty("os.version"));
        platform.put("architecture", Install.architecture());
        return platform;
    }

    private static Map<String, String> fields(Finding finding) {
        Map<String, String> fields = new LinkedHashMap<>();
        fields.put("check", finding.check());
        fields.put("status", lowerCase(finding.status()));
        fields.put("detail", finding.detail());
        fields.put("nextStep", finding.nextStep());
        return fields;
    }

    private static String lowerCase(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    private String verdict() {
        if (backend == null) {
            return "DPA cannot run: no backend could be loaded.";
        }
        return (canRunDpa() ? "DPA can run" : "DPA cannot run") + ". Backend: " + backend;
    }

    @Override
    public String toString() {
        return notes.findings.stream().map(Finding::toString).collect(joining("\n", "", "\n\n" + verdict()));
    }
}
