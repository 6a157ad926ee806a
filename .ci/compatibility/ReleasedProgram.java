import io.github.doca4j.Doca;
import io.github.doca4j.DpaApp;
import io.github.doca4j.emulator.Emulator;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * A user's program, compiled against the release. It runs twice at once, on the release and on the checkout. The
 * release builds the apps from its own sources, and both run them. Usage: ReleasedProgram SOURCES EXCHANGE SELF PEER
 */
public final class ReleasedProgram {
    static final Duration SOON = Duration.ofSeconds(30);

    private ReleasedProgram() {}

    public static void main(String[] arguments) throws Exception {
        Exchange exchange = new Exchange(Path.of(arguments[1]), arguments[2], arguments[3]);
        try {
            run(Path.of(arguments[0]), exchange);
        } catch (Exception | Error failure) {
            exchange.publishFailure();
            throw failure;
        }
    }

    private static void run(Path sources, Exchange exchange) throws Exception {
        Path callsFile = exchange.directory().resolve("libcalls.so");
        Path threadsFile = exchange.directory().resolve("libthreads.so");
        try (Emulator emulator = Emulator.open()) {
            if (exchange.self().equals("release")) {
                build(
                        callsFile,
                        sources,
                        "src/test/resources/kernels/basics.c",
                        "src/test/resources/kernels/rdma.c",
                        "docs/examples/affine.c",
                        "dpa-src/window/window.c");
                build(threadsFile, sources, "dpa-src/pipeline/pipeline.c", "dpa-src/verbs/verbs.c");
            }
            exchange.meet("apps");
            DpaApp calls = DpaApp.load(callsFile);
            DpaApp threads = DpaApp.load(threadsFile);
            try (Doca doca = Doca.open()) {
                AppChecks.run(doca, calls, threads);
                DescriptorChecks.run(doca, calls, threads, exchange);
            }
            expect("violations", List.of(), emulator.violations());
            expect("leaked objects", Map.of(), emulator.liveObjects());
        }
    }

    private static void build(Path app, Path root, String... sources) throws Exception {
        Path[] files = Stream.of(sources).map(root::resolve).toArray(Path[]::new);
        Files.copy(DpaApp.compile(files).path(), app);
    }

    static void expect(String what, Object expected, Object actual) {
        if (!Objects.equals(expected, actual)) {
            throw new AssertionError(what + ": expected " + expected + ", but got " + actual);
        }
    }
}
