package io.github.doca4j;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the compiled classes, and the C of the DPA process, to the layers of docs/architecture.md. */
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

    /** The folders of the DPA process's runtime, from the top. */
    private static final List<String> DEVICE_FOLDERS = List.of("device", "objects", "run", "check", "cache", "base");

    private static final Path EMULATOR = Path.of("src/main/c");
    private static final Pattern INCLUDE = Pattern.compile("#include \"(?!core/)(\\S+)\\.h\"");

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

    /** {@return the modules that each module of the runtime includes} A module is a C file with its header. */
    private static Map<Path, Set<Path>> deviceModules() throws IOException {
        Map<Path, Set<Path>> modules = new HashMap<>();
        try (Stream<Path> files = Files.walk(EMULATOR.resolve("device"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Path module = Path.of(file.toString().replaceFirst("\\.[ch]$", ""));
                Set<Path> included = modules.computeIfAbsent(module, _ -> new HashSet<>());
                INCLUDE.matcher(Files.readString(file))
                        .results()
                        .map(include -> include.group(1))
                        .map(name -> name.startsWith("device/") ? EMULATOR.resolve(name) : file.resolveSibling(name))
                        .forEach(included::add);
                included.remove(module);
            }
        }
        return modules;
    }

    private static int depthOfModule(Path module) {
        String folder = module.getParent().getFileName().toString();
        assertThat(DEVICE_FOLDERS).as("the folders that have a layer").contains(folder);
        return DEVICE_FOLDERS.indexOf(folder);
    }

    @Test
    void theRuntimeOfTheDpaProcessIncludesOnlyDownwardsAndInNoCircle() throws IOException {
        Map<Path, Set<Path>> modules = deviceModules();
        assertThat(modules.get(EMULATOR.resolve("device/main"))).contains(EMULATOR.resolve("device/run/executor"));
        modules.forEach((module, included) ->
                assertThat(included).as("%s", module).allMatch(used -> depthOfModule(used) >= depthOfModule(module)));
        boolean hasShrunk = true;
        while (hasShrunk) {
            hasShrunk = modules.values().removeIf(included -> Collections.disjoint(included, modules.keySet()));
        }
        assertThat(modules).as("the modules that are in a circle or above one").isEmpty();
    }
}
