package io.github.doca4j;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.internal.base.Commands;
import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.base.Logs;
import io.github.doca4j.internal.sdk.HostLog;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.Child;
import io.github.doca4j.testing.DpaTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.appender.AbstractAppender;
import org.apache.logging.log4j.core.config.Configurator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogsIT extends DpaTest {
    private final List<String> lines = new CopyOnWriteArrayList<>();
    private final org.apache.logging.log4j.core.Logger root =
            (org.apache.logging.log4j.core.Logger) LogManager.getRootLogger();
    private final AbstractAppender appender = new AbstractAppender("lines", null, null, false, null) {
        @Override
        public void append(LogEvent event) {
            lines.add(event.getLoggerName().replace("io.github.doca4j.", "") + " " + event.getLevel() + " "
                    + event.getMessage().getFormattedMessage());
        }
    };

    @BeforeEach
    void listen() {
        HostLog.flush(Deadline.never());
        appender.start();
        root.addAppender(appender);
        Configurator.setRootLevel(Level.INFO);
    }

    @AfterEach
    void stopListening() {
        Configurator.setRootLevel(Level.OFF);
        root.removeAppender(appender);
    }

    private List<String> kernelLines() {
        return lines.stream().filter(line -> line.startsWith("kernel")).toList();
    }

    @Test
    void kernelLinesArriveByThemselvesAtTheirLevelsAndStayText() {
        start("basics").call("say", 7);
        eventually(() -> kernelLines().size() >= 4);
        assertThat(kernelLines())
                .containsExactly(
                        "kernel ERROR error 7",
                        "kernel WARN warning ${env:HOME} {} \\x1b[2J",
                        "kernel INFO info",
                        "kernel INFO second line");
    }

    @Test
    void theDeviceLevelFollowsTheLoggerUnlessItIsSet() {
        Configurator.setRootLevel(Level.TRACE);
        try (Dpa verbose = start("basics");
                Dpa quiet = doca.dpaDevice()
                        .dpaBuilder(Apps.get("basics"))
                        .logLevel(Level.ERROR)
                        .start()) {
            assertThat(List.of(verbose.logLevel(), quiet.logLevel())).containsExactly(Level.DEBUG, Level.ERROR);
            verbose.call("say", 1);
            quiet.call("say", 2);
        }
        assertThat(kernelLines()).hasSize(6).contains("kernel DEBUG debug", "kernel ERROR error 2");
    }

    static final class PrintLevel {
        public static void main(String[] arguments) {
            try (Doca doca = Doca.open()) {
                System.out.println(doca.dpaDevice()
                        .startDpa(DpaApp.load(Path.of(arguments[0])))
                        .logLevel());
            }
        }
    }

    static final class Warn {
        public static void main(String[] arguments) {
            Logs.warn("a plain warning");
            Logs.library().warn("a warning with a cause", new ArithmeticException("the cause"));
            Logs.library().info("chatter");
            try (Doca doca = Doca.open()) {
                doca.dpaDevice().startDpa(DpaApp.load(Path.of(arguments[0]))).call("say", 7);
            }
        }
    }

    @Test
    void warningsReachStderrWithoutAProviderAndOnlyTheProviderWithOne(@TempDir Path folder) throws IOException {
        String[] warnings = {"a plain warning", "ArithmeticException: the cause", "warning ${env:HOME}"};
        assertThat(withoutProvider(Warn.class, folder).run().errors())
                .contains(warnings)
                .doesNotContain("chatter");

        Path toStdout = Files.writeString(folder.resolve("out.properties"), """
                appender.out.type = Console
                appender.out.name = out
                rootLogger.level = warn
                rootLogger.appenderRef.out.ref = out
                """);
        Commands.Result provided = Child.java(Warn.class, "-Dlog4j2.configurationFile=" + toStdout)
                .with(Apps.get("basics").path())
                .run();
        assertThat(provided.output()).contains(warnings);
        assertThat(provided.errors()).doesNotContain(warnings);
    }

    private static Child withoutProvider(Path resources, String... options) {
        return withoutProvider(PrintLevel.class, resources, options);
    }

    private static Child withoutProvider(Class<?> main, Path resources, String... options) {
        String classPath = Stream.concat(
                        Stream.of(resources.toString()),
                        Stream.of(System.getProperty("java.class.path").split(":"))
                                .filter(entry -> !entry.contains("log4j-core")))
                .collect(joining(":"));
        return Child.jvm("--enable-native-access=ALL-UNNAMED", "-cp", classPath)
                .with((Object[]) options)
                .with(main.getName(), Apps.get("basics").path());
    }

    @Test
    void withoutAProviderLog4jIsNotStarted(@TempDir Path empty) {
        assertThat(withoutProvider(empty, "-verbose:class").succeed())
                .contains("\nWARN\n", "log4j.Level ")
                .doesNotContain("PropertiesUtil", "SimpleLogger");
    }

    @Test
    void withoutAProviderTheSimpleLoggersSettingsStillCount(@TempDir Path resources) throws IOException {
        assertThat(withoutProvider(resources, "-Dlog4j2.simplelogLevel=INFO").succeed())
                .isEqualTo("INFO");
        assertThat(withoutProvider(resources)
                        .env("LOG4J_SIMPLELOG_LEVEL", "ERROR")
                        .succeed())
                .isEqualTo("ERROR");
        Files.writeString(resources.resolve("log4j2.simplelog.properties"), "log4j2.simplelogLevel=DEBUG");
        assertThat(withoutProvider(resources).succeed()).isEqualTo("DEBUG");
    }

    @Test
    void hostMessagesArrive() {
        emulator().failCall("doca_dev_open", 1, DocaError.DRIVER);
        assertRefused(DocaCallException.class, doca::dpaDevice, "DOCA logged: injected failure");
        eventually(() -> !lines.isEmpty());
        assertThat(lines)
                .singleElement()
                .asString()
                .startsWith("sdk ERROR")
                .endsWith("[doca_dev_open] injected failure");
    }

    @Test
    void tracesAreDecodedAndAFailingListenerLosesNoOthers() {
        List<DeviceTrace> traces = new CopyOnWriteArrayList<>();
        Dpa dpa = doca.dpaDevice()
                .dpaBuilder(Apps.get("basics"))
                .onTrace(trace -> {
                    traces.add(trace);
                    assertThat(trace.arg1()).isNotEqualTo(3);
                })
                .start();
        dpa.call("trace", 70);
        eventually(() -> traces.size() == 70);
        assertThat(traces)
                .isEqualTo(LongStream.range(0, 70)
                        .mapToObj(i -> new DeviceTrace(i, 0, -1, 10, i * i))
                        .toList());
        assertThat(lines).anyMatch(line -> line.contains("A listener failed"));
    }

    @Test
    void aLongTraceDoesNotFillTheDisk() {
        emulator();
        AtomicLong count = new AtomicLong();
        Dpa dpa = doca.dpaDevice()
                .dpaBuilder(Apps.get("basics"))
                .onTrace(_ -> count.incrementAndGet())
                .start();
        dpa.call("trace", 200_000);
        eventually(() -> count.get() == 200_000);
        eventually(() -> Long.parseLong(
                        Child.of("du", "-sk", dpa.outputDirectory()).succeed().replaceAll("\\s.*", ""))
                < 5000);
    }
}
