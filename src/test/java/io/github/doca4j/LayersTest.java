package io.github.doca4j;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;

/** Holds the compiled classes to the layers of docs/architecture.md. */
class LayersTest {
    /** From the top. A package may use only those after it, so none can be part of a circle. */
    private static final List<String> PACKAGES = List.of(
            ".cli",
            ".demo",
            ".flowperf",
            ".generate",
            ".probe",
            ".doctor",
            ".junit",
            ".emulator",
            ".cluster",
            ".gpi",
            ".packets",
            ".verbs",
            ".comch",
            ".rdma",
            ".dpa",
            ".internal.capture",
            ".internal.gpi",
            ".internal.net",
            "",
            ".internal.call",
            ".internal.launch",
            ".internal.context",
            ".internal.work",
            ".internal.own",
            ".internal.app",
            ".internal.sdk",
            ".internal.raw",
            ".raw",
            ".internal.load",
            ".internal.libc",
            ".internal.base");

    private static final Pattern USE = Pattern.compile("io\\.github\\.doca4j(\\S+)\\s+-> io\\.github\\.doca4j(\\S+)");

    private record Use(String user, String used) {}

    private static List<Use> uses() throws Exception {
        StringWriter report = new StringWriter();
        Path classes = Path.of(
                Doca.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        int status = ToolProvider.findFirst("jdeps")
                .orElseThrow()
                .run(
                        new PrintWriter(report),
                        new PrintWriter(report),
                        "-verbose:class",
                        "-filter:none",
                        classes.resolve("io").toString());
        assertThat(status).as(report.toString()).isZero();
        return USE.matcher(report.toString())
                .results()
                .map(use -> new Use(use.group(1), use.group(2)))
                .toList();
    }

    /** The leaves are public types that any layer may use. They stand below all packages, so they use only each other. */
    private static int depth(String type) {
        if (type.matches("\\.\\w+Exception|\\.DocaError|\\.WorkStatistics|\\.dpa\\.Access")) {
            return PACKAGES.size();
        }
        // Resource is the public face of the ownership graph, so it stands in that layer.
        if (type.matches("\\.Resource(\\$\\w+)?")) {
            return PACKAGES.indexOf(".internal.own");
        }
        String name = type.substring(0, type.lastIndexOf('.'));
        assertThat(PACKAGES).as("the packages that have a layer").contains(name);
        return PACKAGES.indexOf(name);
    }

    @Test
    void eachPackageUsesOnlyThoseBelowIt() throws Exception {
        List<Use> uses = uses();
        assertThat(uses).contains(new Use(".Dpa", ".internal.context.Context"));
        assertThat(uses).filteredOn(use -> depth(use.used) < depth(use.user)).isEmpty();
    }
}
