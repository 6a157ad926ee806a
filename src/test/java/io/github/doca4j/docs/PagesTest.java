package io.github.doca4j.docs;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.internal.base.Settings;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps the code, the links and the settings in README.md and docs/ true. */
class PagesTest {
    private static final Pattern FENCE = Pattern.compile("(?ms)^ *```(\\w*)\\n(.*?)^ *```$");
    private static final Pattern LINK = Pattern.compile("]\\((?!\\w+:)([^)\\s]+)\\)");

    @Test
    void everyJavaAndCBlockIsPartOfAFileThatTheBuildRuns() {
        List<String> sources =
                filesThatAreRun().map(file -> unindented(Manual.read(file))).toList();
        List<String> blocks = Manual.pages()
                .flatMap(page -> FENCE.matcher(Manual.read(page)).results())
                .filter(block -> List.of("java", "c").contains(block.group(1)))
                .map(block -> unindented(block.group(2)))
                .toList();

        assertThat(blocks).isNotEmpty();
        assertThat(blocks.stream().filter(block -> sources.stream().noneMatch(source -> source.contains(block))))
                .as("blocks that are in no example, device program or test")
                .isEmpty();
    }

    /** An example's C file counts only if a program or test names it. */
    private static Stream<Path> filesThatAreRun() {
        List<Path> examples = Stream.concat(Manual.programs(), Manual.files("docs/examples", "Test.java").stream())
                .toList();
        String exampleCode = examples.stream().map(Manual::read).collect(joining());
        List<Path> kernels = Manual.files("docs/examples", ".c").stream()
                .filter(file -> exampleCode.contains(file.toString()))
                .toList();
        return Stream.of(
                        examples,
                        kernels,
                        Manual.files("docs/spark", ".java"),
                        Manual.files("src/main/java/io/github/doca4j/demo", "Demo.java"),
                        Manual.files("dpa-src", ".c"),
                        Manual.files("dpa-src", ".h"),
                        Manual.files("src/test", ".c"),
                        Manual.files("src/test", ".java"))
                .flatMap(List::stream);
    }

    /** With a line break at each end, so that only whole lines match. */
    private static String unindented(String code) {
        return code.lines().map(String::strip).filter(line -> !line.isEmpty()).collect(joining("\n", "\n", "\n"));
    }

    @Test
    void everyRelativeLinkLeadsToAFileAndItsHeading() {
        List<String> broken = new ArrayList<>();
        Manual.pages()
                .forEach(page -> links(page)
                        .filter(link -> !resolves(page, link))
                        .forEach(link -> broken.add(page + " -> " + link)));

        assertThat(broken).isEmpty();
    }

    @Test
    void theReadmeLinksToEveryPage() {
        assertThat(links(Path.of("README.md")))
                .containsAll(
                        Manual.files("docs", ".md").stream().map(Path::toString).toList());
    }

    private static String prose(Path page) {
        return FENCE.matcher(Manual.read(page)).replaceAll("");
    }

    private static Stream<String> links(Path page) {
        return LINK.matcher(prose(page)).results().map(link -> link.group(1));
    }

    private static boolean resolves(Path page, String link) {
        String[] parts = link.split("#", 2);
        Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
        return Files.exists(target) && (parts.length == 1 || anchors(target).anyMatch(parts[1]::equals));
    }

    private static Stream<String> anchors(Path page) {
        return prose(page)
                .lines()
                .filter(line -> line.startsWith("#"))
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .strip()
                        .replace(' ', '-'));
    }

    @Test
    void theTableOfSettingsHasExactlyThoseThatAreRead() throws IllegalAccessException {
        List<String> settings = new ArrayList<>();
        for (Field constant : Settings.class.getFields()) {
            settings.add((String) constant.get(null));
        }

        assertThat(Pattern.compile("(?m)^\\| `(doca4j\\.[a-z.]+)` ")
                        .matcher(Manual.read(Path.of("docs/settings.md")))
                        .results()
                        .map(row -> row.group(1)))
                .containsExactlyInAnyOrderElementsOf(settings);
    }
}
