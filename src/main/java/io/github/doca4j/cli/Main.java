package io.github.doca4j.cli;

import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The entry point of {@code bin/doca4j}. */
@Command(
        name = "doca4j",
        description = "Runs C kernels on an NVIDIA DPA, or on the emulator where no DOCA SDK is installed.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            InitCommand.class,
            GenerateCommand.class,
            BuildCommand.class,
            DemoCommand.class,
            RunCommand.class,
            ReplayCommand.class,
            ShellCommand.class,
            DoctorCommand.class,
            ProbeCommand.class,
            FlowDpaPerfCommand.class
        })
public final class Main {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = CommandLine.ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(
            names = "--debug",
            scope = CommandLine.ScopeType.INHERIT,
            description = "Show debug logs, and stack traces of failures.")
    void debug(boolean enabled) {
        System.setProperty("doca4j.cli.level", enabled ? "debug" : "info");
    }

    private Main() {}

    /** Exits with 0, with 1 after a failure, or with 2 after wrong usage. */
    public static void main(String[] arguments) {
        if (System.getProperty("log4j2.configurationFile") == null) {
            System.setProperty("log4j2.configurationFile", "io/github/doca4j/cli/log4j2.properties");
        }
        // Log4j's own hook would silence what ours still has to report.
        System.setProperty("log4j2.shutdownHookEnabled", "false");
        System.exit(commandLine().execute(arguments));
    }

    static CommandLine commandLine() {
        return new CommandLine(new Main())
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler(Main::reportUsage)
                .setExecutionExceptionHandler(Main::reportFailure);
    }

    private static int reportUsage(ParameterException problem, String[] arguments) {
        CommandLine command = problem.getCommandLine();
        command.getErr().println("doca4j: " + problem.getMessage());
        command.getErr().print(command.getHelp().fullSynopsis());
        command.getErr().println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
        return CommandLine.ExitCode.USAGE;
    }

    private static int reportFailure(Exception failure, CommandLine command, CommandLine.ParseResult parsed) {
        if ("debug".equals(System.getProperty("doca4j.cli.level"))) {
            failure.printStackTrace(command.getErr());
        } else {
            command.getErr().println("doca4j: " + Objects.requireNonNullElse(failure.getMessage(), failure));
        }
        return CommandLine.ExitCode.SOFTWARE;
    }
}
