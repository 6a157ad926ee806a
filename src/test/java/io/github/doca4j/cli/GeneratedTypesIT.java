package io.github.doca4j.cli;

import static io.github.doca4j.cli.Invocation.doca4j;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.dpa.DeviceStruct;
import io.github.doca4j.dpa.RequestStream;
import io.github.doca4j.internal.load.Install;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.DpaTest;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Bit-fields, unions and unnamed members, in generated records and in those that are written by hand. */
class GeneratedTypesIT extends DpaTest {
    private static final Path SHAPES = Apps.source("shapes");
    private static final Path HEADERS = Path.of("docs/examples/headers.c");
    private static final String ON_DRIFTED_APP = "refusesADriftedApp";

    private static Invocation generated;
    private static URLClassLoader loader;
    private static Class<?> caller;
    private static DpaApp app;

    @BeforeAll
    static void generate(@TempDir Path directory) throws Exception {
        generated = doca4j(
                "generate",
                "--name=shapes",
                SHAPES,
                HEADERS,
                "--constant=SLOTS",
                "--interface=p.Shapes",
                "--output",
                directory);
        Invocation.javac(directory, generated.file(), Path.of("src/test/resources/callers/ShapesCaller.java"))
                .succeed();
        loader = new URLClassLoader(new URL[] {directory.toUri().toURL()});
        caller = loader.loadClass("ShapesCaller");
        app = DpaApp.compile(SHAPES, HEADERS);
    }

    @AfterAll
    static void closeLoader() throws IOException {
        loader.close();
    }

    private static void run(Method test, Dpa dpa) throws Throwable {
        try {
            test.invoke(null, dpa);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    @TestFactory
    Stream<DynamicTest> generatedRecords() {
        Dpa dpa = doca.dpaDevice().startDpa(app);
        return Arrays.stream(caller.getMethods())
                .filter(test -> !test.getName().equals(ON_DRIFTED_APP))
                .map(test -> dynamicTest(test.getName(), () -> run(test, dpa)));
    }

    @Test
    void anAppFromOtherSourcesIsRefused() throws Throwable {
        String drifted = Files.readString(SHAPES)
                .replace("SLOTS 4", "SLOTS (2 + 3)")
                .replace("kind : 4, level : 12", "level : 12, kind : 4");
        run(caller.getMethod(ON_DRIFTED_APP, Dpa.class), doca.dpaDevice().startDpa(DpaApp.compile(drifted)));
    }

    @Test
    void anAppListsItsHandlers() {
        assertThat(app.streamHandlers()).containsExactly("echo_job", "negate", "summarise");
        assertThat(app.toString()).contains("echo_job");
        assertThat(generated.errors()).contains("no method for negate", "a struct or a union");
    }

    @Test
    void aStructThatCompilersPassInDifferentWaysIsRefused() {
        assumeTrue(Install.architecture().equals("x86_64"));
        assertThat(generated.errors()).contains("no method for last_of", "pass its address");
    }

    record Halves(int low, int high) {}

    record Wide(long wide) {}

    record Counted(long done, int count) {}

    record Whole(long done, MemorySegment union1) {}

    @Test
    void aHandWrittenRecordHasOneMemberOfAUnion() {
        Dpa dpa = doca.dpaDevice().startDpa(app);
        assertThat(dpa.call("high_of", new Halves(1, 2))).isEqualTo(2);
        assertThat(RequestStream.builder(dpa, "echo_job", Counted.class, Wide.class)
                        .start()
                        .call(new Counted(3, 4), SOON))
                .isEqualTo(new Wide(4L << 32 | 3));

        record Both(long wide, int low, int high) {}
        record Neither(long done) {}
        record Half(int low) {}
        assertRefused(
                IllegalArgumentException.class, () -> dpa.call("high_of", new Both(1, 2, 3)), "one of them, not 2");
        assertRefused(IllegalArgumentException.class, () -> dpa.call("finish", new Neither(0)), "one of them, not 0");
        assertRefused(IllegalArgumentException.class, () -> dpa.call("high_of", new Half(1)), "no component for high");
    }

    @Test
    void aUnionThatIsReadAsASegmentIsAligned() {
        Dpa dpa = doca.dpaDevice().startDpa(app);
        MemorySegment read = DeviceStruct.upload(dpa, "job", new Whole(0, MemorySegment.ofArray(new int[] {42})))
                .read()
                .union1();
        assertThat(read.get(ValueLayout.JAVA_INT, 0)).isEqualTo(42);
        assertThat(read.asByteBuffer().order(ByteOrder.nativeOrder()).getInt()).isEqualTo(42);
    }
}
