package io.github.doca4j.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import javax.lang.model.SourceVersion;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "init",
        description = {
            "Makes a Maven project that generates, builds and tests a kernel.",
            "It prints the files that it wrote, and overwrites none."
        },
        sortOptions = false)
final class InitCommand implements Callable<Integer> {
    private static final String TEMPLATE_PACKAGE = "com.example";
    private static final String TEMPLATE_ARTIFACT = "my-kernels";

    @Spec
    @Nullable
    CommandSpec spec;

    @Parameters(paramLabel = "DIRECTORY", description = "Where the project goes. Its name is the artifact's.")
    Path directory = Path.of("");

    @Option(names = "--package", paramLabel = "NAME", description = "The Java package. The default is com.example.")
    String packageName = TEMPLATE_PACKAGE;

    @Override
    public Integer call() throws IOException {
        CommandLine command = requireNonNull(spec).commandLine();
        // It is the Maven group too, which allows fewer characters than Java does.
        if (!SourceVersion.isName(packageName) || !packageName.matches("[A-Za-z0-9_.]+")) {
            throw new ParameterException(
                    command, "--package takes a Java package such as com.example, not '" + packageName + "'.");
        }
        Map<Path, String> templates = templates();
        List<Path> taken = templates.keySet().stream()
                .filter(file -> Files.exists(file, LinkOption.NOFOLLOW_LINKS))
                .toList();
        if (!taken.isEmpty()) {
            throw new IOException(
                    "Nothing was written, because these files exist: " + taken + ". Choose another directory.");
        }
        // This comes first, since it needs a backend and so is what may fail.
        CompileFlags.write(directory.resolve("target/clangd"), List.of(), List.of());
        for (Map.Entry<Path, String> file : templates.entrySet()) {
            Outputs.write(file.getKey(), fill(file.getValue()).getBytes(UTF_8));
            command.getOut().println(file.getKey());
        }
        command.getErr()
                .println("doca4j: Now run 'mvn verify' in " + directory + ", and then 'java -jar target/" + artifact()
                        + ".jar'.");
        return ExitCode.OK;
    }

    /** {@return the name of each file's template} */
    private Map<Path, String> templates() {
        String folder = packageName.replace('.', '/');
        return new TreeMap<>(Map.of(
                directory.resolve(".clangd"), "clangd.yaml",
                directory.resolve(".gitignore"), "gitignore",
                directory.resolve("pom.xml"), "pom.xml",
                directory.resolve("src/main/c/kernels.c"), "kernels.c",
                directory.resolve("src/main/java/" + folder + "/Main.java"), "Main.java",
                directory.resolve("src/test/java/" + folder + "/KernelsTest.java"), "KernelsTest.java"));
    }

    private String fill(String template) throws IOException {
        try (InputStream text = requireNonNull(InitCommand.class.getResourceAsStream("project/" + template))) {
            return new String(text.readAllBytes(), UTF_8)
                    .replace(TEMPLATE_PACKAGE, packageName)
                    .replace(TEMPLATE_ARTIFACT, artifact());
        }
    }

    /** {@return the directory's name, with only the characters that Maven allows} */
    private String artifact() {
        String name = String.valueOf(directory.toAbsolutePath().normalize().getFileName())
                .replaceAll("[^A-Za-z0-9_]+", "-")
                .replaceAll("^-|-$", "");
        return name.isEmpty() ? TEMPLATE_ARTIFACT : name;
    }
}
