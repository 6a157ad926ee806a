package io.github.doca4j.cli;

import io.github.doca4j.doctor.Doctor;
import io.github.doca4j.doctor.Report;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "doctor",
        description = {
            "Says whether DPA and GPI can run here, and what is missing.",
            "It exits with 1 if a kernel cannot be built and launched."
        },
        sortOptions = false)
final class DoctorCommand implements Callable<Integer> {
    @Option(names = "--json", description = "Print the report as JSON, to attach to a bug report.")
    boolean json;

    @Mixin
    Target target = new Target();

    @Override
    public Integer call() {
        target.apply();
        Report report = target.device == null ? Doctor.examine() : Doctor.examine(target.device);
        System.out.println(json ? report.toJson() : report.toString());
        return report.canRunDpa() ? CommandLine.ExitCode.OK : CommandLine.ExitCode.SOFTWARE;
    }
}
