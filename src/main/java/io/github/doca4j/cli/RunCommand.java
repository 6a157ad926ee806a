package io.github.doca4j.cli;

import io.github.doca4j.Device;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.Launch;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "run",
        description = {
            "Builds a C file if needed, and calls one of its functions.",
            "An RPC's value is the last line of the output, in unsigned decimal."
        },
        sortOptions = false)
final class RunCommand implements Runnable {
    @Parameters(index = "0", paramLabel = "FILE", description = "A C source file, or an app built by Makefile.dpa.")
    Path file = Path.of("");

    @Parameters(
            index = "1",
            paramLabel = "FUNCTION",
            description = "A __dpa_rpc__ function to call, or a __dpa_global__ kernel to launch.")
    String function = "";

    @Parameters(index = "2..*", paramLabel = "INTEGER", description = "Its arguments, in decimal or with 0x.")
    List<String> integers = new ArrayList<>();

    @Option(names = "--threads", paramLabel = "N", description = "The threads of a kernel. The default is 1.")
    @Nullable
    Integer threads;

    @Option(names = "--timeout", paramLabel = "SECONDS", description = "How long to wait for it. The default is 30.")
    double timeoutSeconds = 30;

    @Mixin
    Target target = new Target();

    @Override
    public void run() {
        if (threads != null && threads < 1) {
            throw target.usageError("--threads must be at least 1.");
        }
        if (!(timeoutSeconds > 0)) {
            throw target.usageError("--timeout must be a number of seconds above 0.");
        }
        Object[] arguments = integers.stream().map(this::parseInteger).toArray();
        target.run(device -> call(device, arguments));
    }

    private BigInteger parseInteger(String text) {
        if (text.matches("[+-]?0[xX]\\p{XDigit}+")) {
            return new BigInteger(text.replaceFirst("0[xX]", ""), 16);
        }
        if (!text.matches("[+-]?[0-9]+")) {
            throw target.usageError(
                    "'" + text + "' is not an integer. Write it in decimal, or in hexadecimal with 0x.");
        }
        return new BigInteger(text);
    }

    private void call(Device device, Object[] arguments) {
        DpaApp app = file.toString().toLowerCase(Locale.ROOT).endsWith(".c") ? DpaApp.compile(file) : DpaApp.load(file);
        boolean isRpc = app.function(function).isRpc();
        if (isRpc && threads != null && threads > 1) {
            throw target.usageError(function + " is an RPC, which runs on one thread. --threads is for kernels.");
        }
        Duration timeout = Duration.ofNanos((long) (timeoutSeconds * 1e9));
        Dpa dpa = device.startDpa(app);
        System.err.println("Backend: " + device.doca().backend());
        if (isRpc) {
            long result = dpa.call(timeout, function, arguments);
            dpa.flushLogs();
            System.out.println(Long.toUnsignedString(result));
        } else {
            int count = Objects.requireNonNullElse(threads, 1);
            dpa.launch(function, Launch.threads(count), arguments).await(timeout);
            dpa.flushLogs();
            System.out.println(function + " ended on " + count + (count == 1 ? " thread" : " threads"));
        }
    }
}
