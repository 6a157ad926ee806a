package io.github.doca4j.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.github.doca4j.Backend;
import io.github.doca4j.Doca;
import io.github.doca4j.DocaException;
import io.github.doca4j.internal.base.Directories;
import io.github.doca4j.internal.base.Settings;
import io.github.doca4j.internal.load.Kit;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Unmatched;

@Command(
        name = "shell",
        customSynopsis = "doca4j shell [OPTIONS] [JSHELL_ARGUMENT...]",
        description = {
            "Starts jshell with the imports, native access and an open doca.",
            "Other arguments go to jshell: 'shell -' reads snippets from stdin."
        },
        sortOptions = false)
final class ShellCommand implements Callable<Integer> {
    private static final String RESOURCES = "io/github/doca4j/cli/";
    private static final String GREETING = """
            doca is open. Try these, a line at a time:
              devices()
              var app = DpaApp.compile("__dpa_rpc__ unsigned long twice(long n) { return 2 * n; }")
              var dpa = device().startDpa(app)
              dpa.call("twice", 21)
              tree()
            """;

    @Option(names = "--class-path", paramLabel = "PATH", description = "Add your own classes and jars.")
    List<String> classPath = new ArrayList<>();

    @Mixin
    Target target = new Target();

    @Unmatched
    List<String> jshellArguments = new ArrayList<>();

    @Override
    public Integer call() throws IOException, InterruptedException {
        Path jshell = Path.of(System.getProperty("java.home"), "bin", "jshell");
        if (!Files.isExecutable(jshell)) {
            throw new DocaException(jshell + " is missing. Run doca4j with a full JDK, 22 or later.");
        }
        target.apply();
        String logging = System.getProperty("log4j2.configurationFile");
        Backend backend = tryTarget();
        Path scripts = Directories.createUnique(Kit.cache(), "shell-");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> cleanUp(scripts)));

        List<String> command = new ArrayList<>(List.of(
                jshell.toString(),
                "--class-path=" + fullClassPath(),
                // Only jshell's own JVM, which then starts sooner. Snippets keep the optimising compiler.
                "-J-XX:TieredStopAtLevel=1",
                "-R--enable-native-access=ALL-UNNAMED",
                "-R-Dlog4j2.configurationFile=" + logging,
                "-R-Dlog4j2.shutdownHookEnabled=false",
                "-R-Ddoca4j.cli.level=" + System.getProperty("doca4j.cli.level", "info"),
                "--startup=DEFAULT",
                "--startup=" + unpack("shell.jsh", scripts)));
        if (!jshellArguments.contains("-")) {
            System.out.println("Backend: " + backend + "\n" + GREETING);
            if (jshellArguments.stream().noneMatch(argument -> argument.matches("-[qsv]|--?feedback.*"))) {
                command.add("--feedback=doca4j");
                command.add(unpack("feedback.jsh", scripts).toString());
            }
        }
        command.addAll(jshellArguments);
        ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
        passSettings(builder.environment());
        return builder.start().waitFor();
    }

    /** jshell would carry on after a failed start-up, with no doca. Snippets run in another JVM, which does the logging. */
    private Backend tryTarget() {
        System.setProperty("log4j2.configurationFile", RESOURCES + "log4j2-silent.properties");
        try (Doca doca = Doca.open()) {
            if (target.device != null) {
                doca.device(target.device).close();
            }
            return doca.backend();
        }
    }

    private String fullClassPath() {
        return Stream.of(
                        Stream.of(System.getProperty("java.class.path")),
                        classPath.stream(),
                        Settings.environment("CLASSPATH").stream())
                .flatMap(entries -> entries)
                .collect(joining(File.pathSeparator));
    }

    /** In the environment they stay text, and a -R-D argument can still override them. */
    private void passSettings(Map<String, String> environment) {
        for (String property : System.getProperties().stringPropertyNames()) {
            if (property.startsWith("doca4j.")) {
                environment.put(property.toUpperCase(Locale.ROOT).replace('.', '_'), System.getProperty(property));
            }
        }
        if (target.device != null) {
            environment.put("DOCA4J_SHELL_DEVICE", target.device);
        }
    }

    private static Path unpack(String script, Path directory) throws IOException {
        try (InputStream text = requireNonNull(ShellCommand.class.getResourceAsStream(script), script)) {
            return Files.write(directory.resolve(script), text.readAllBytes());
        }
    }

    /** A signal may have reached this process alone. The snippets' JVM closes its scopes when it is told to end. */
    private static void cleanUp(Path scripts) {
        ProcessHandle.current().children().forEach(jshell -> {
            jshell.children().forEach(ProcessHandle::destroy);
            jshell.destroy();
        });
        Directories.delete(scripts.toFile());
    }
}
