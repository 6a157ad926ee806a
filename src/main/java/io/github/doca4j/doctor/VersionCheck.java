package io.github.doca4j.doctor;

import io.github.doca4j.internal.base.Settings;
import io.github.doca4j.internal.load.Install;
import io.github.doca4j.internal.load.Libraries;
import io.github.doca4j.internal.load.Version;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks that the parts of an install come from one DOCA release. */
final class VersionCheck {
    private static final int NEWEST_MAJOR = 3;
    private static final int NEWEST_MINOR = 6;
    private static final Pattern DPACC_VERSION = Pattern.compile("dpacc version:? *(\\d\\S*)");
    /** dpacc has its own numbering. These are the pairs that are known to have shipped together. */
    private static final Map<String, String> DPACC_OF_DOCA =
            Map.of("2.5", "1.6", "2.9", "1.9", "3.0", "1.11", "3.1", "1.12", "3.2", "2.0");

    private final Install install;
    private final Version runtime;
    private final boolean isEmulator;
    private final Notes notes;

    VersionCheck(Libraries libraries, Notes notes) {
        install = libraries.install();
        runtime = libraries.version();
        isEmulator = libraries.isEmulator();
        this.notes = notes;
    }

    void run() {
        checkRuntime();
        compare("pkg-config", pkgConfig(), "pkg-config is not installed, or knows no doca-common");
        compare(
                "doca_caps",
                new Tool(tool("doca_caps"), "--version")
                        .version()
                        .or(() -> isEmulator ? Optional.empty() : new Tool("doca_caps", "--version").version()),
                isEmulator ? "the emulator has no doca_caps" : "doca_caps is not installed, or gives no version");
        checkDpacc();
    }

    private Path tool(String name) {
        return install.home().resolve("tools").resolve(name);
    }

    private void checkRuntime() {
        notes.versions.put("runtime", runtime.text());
        boolean isNewer = runtime.major() > NEWEST_MAJOR || runtime.minor() > NEWEST_MINOR;
        notes.add(
                isNewer
                        ? Finding.unknown(
                                "runtime",
                                "%s is newer than %s.%s, the last release that doca4j knows"
                                        .formatted(runtime, NEWEST_MAJOR, NEWEST_MINOR))
                        : Finding.ok("runtime", runtime.text()));
    }

    /** The user's search path comes first, as in their own builds; but it describes an SDK, never the emulator. */
    private Optional<Version> pkgConfig() {
        String own = install.libraryDirectory().resolve("pkgconfig").toString();
        String path = Settings.environment("PKG_CONFIG_PATH")
                .map(users -> isEmulator ? own : users + ":" + own)
                .orElse(own);
        return new Tool("pkg-config", "--modversion", "doca-common")
                .with("PKG_CONFIG_PATH", path)
                .version();
    }

    private void compare(String check, Optional<Version> found, String whyUnknown) {
        if (found.isEmpty()) {
            notes.add(Finding.unknown(check, whyUnknown));
            return;
        }
        Version version = found.get();
        notes.versions.put(check, version.text());
        if (version.isSameRelease(runtime)) {
            notes.add(Finding.ok(check, version + " fits the runtime"));
        } else {
            warnOfSkew(check, version + " does not fit the runtime, " + runtime);
        }
    }

    private void checkDpacc() {
        Optional<String> banner = new Tool(tool("dpacc"), "--version").output();
        Optional<Version> version = banner.map(DPACC_VERSION::matcher)
                .filter(Matcher::find)
                .flatMap(matcher -> Version.parse(matcher.group(1)));
        if (version.isPresent()) {
            judgeDpacc(version.get());
        } else if (banner.isEmpty()) {
            notes.add(
                    "dpacc",
                    Finding.Status.FAILED,
                    tool("dpacc") + " is missing or does not run, so no kernel can be built here",
                    "Install the dpacc package of DOCA " + release(runtime) + ".");
        } else if (isEmulator) {
            notes.add(Finding.ok("dpacc", banner.get()));
        } else {
            notes.add(Finding.unknown("dpacc", "its version cannot be read from: " + banner.get()));
        }
    }

    private void judgeDpacc(Version dpacc) {
        notes.versions.put("dpacc", dpacc.text());
        String expected = DPACC_OF_DOCA.get(release(runtime));
        if (release(dpacc).equals(expected)) {
            notes.add(Finding.ok("dpacc", dpacc + " fits the runtime"));
        } else if (expected != null && DPACC_OF_DOCA.containsValue(release(dpacc))) {
            warnOfSkew(
                    "dpacc",
                    "%s belongs to another release: DOCA %s comes with dpacc %s"
                            .formatted(dpacc, release(runtime), expected));
        } else {
            notes.add(Finding.unknown("dpacc", dpacc + "; it is unknown whether that fits DOCA " + release(runtime)));
        }
    }

    private void warnOfSkew(String check, String detail) {
        notes.add(
                check,
                Finding.Status.WARNING,
                detail,
                "Install all DOCA packages from one release, and remove what is left of others, also from PATH and PKG_CONFIG_PATH.");
    }

    private static String release(Version version) {
        return version.major() + "." + version.minor();
    }
}
