package io.github.doca4j.cli;

import static io.github.doca4j.cli.Invocation.doca4j;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.Device;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.DpaTest;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GenerateCommandIT extends DpaTest {
    private static final Object[] AWKWARD = {
        "--name=awkward", "--struct=stored", Apps.source("awkward"),
    };
    private static final String CONSTANTS = "--constant=ALL_BITS,LOWEST,CELL_BYTES,SLOTS";

    @TempDir
    Path directory;

    private Invocation generate(Object... options) {
        return doca4j("generate", AWKWARD, "--interface=a.b.Awkward", "--output", directory, options);
    }

    @Test
    void theInterfaceCompilesAndReachesEachFunctionAndField() throws Exception {
        Invocation generated = generate(CONSTANTS, "--as=get_x.address=DeviceBuffer");
        assertThat(generated.errors()).contains("no method for by_pointer", "is a pointer");
        Path caller = Files.writeString(directory.resolve("Caller.java"), """
                import a.b.Awkward;
                import a.b.Awkward.*;
                import io.github.doca4j.*;
                import java.time.Duration;
                import java.util.List;

                public interface Caller {
                    static Object call(Device device) {
                        Dpa dpa = device.startDpa(Awkward.app());
                        Awkward kernels = dpa.bind(Awkward.class);
                        DeviceBuffer values = dpa.upload(new long[] {7000});
                        Cell cell = new Cell((byte) 1, (byte) 2, (short) 3, (short) 4, (short) 5);
                        Launch_ given = new Launch_(Mode.MODE_FAST, 1, new LaunchInner((byte) 19),
                                new short[][] {{0, 0, 0}, {300, 0, 0}}, cell, LaunchEither.zero(), values);
                        SyncEvent event = dpa.newEvent(SyncEvent.Direction.DPA_TO_HOST);
                        kernels.notify_(Launch.threads(1), event, 8).await(Duration.ofSeconds(30));
                        return List.of(kernels.new__(cell), kernels.new_(Duration.ofSeconds(30), Awkward.ALL_BITS),
                                kernels.app_(given), kernels.get_x(values), kernels.getX(), event.get(), Mode.null_,
                                cell.class__(), cell.aB_(), Awkward.LOWEST, Awkward.CELL_BYTES, Awkward.SLOTS,
                                Launch_.BYTES, LaunchEither.BYTES, Stored.BYTES);
                    }
                }
                """);
        assertThat(run(generated.file(), caller))
                .hasToString(
                        "[12345, 4294967295, 7314, 7000, 6, 8, null_, 1, 3, -9223372036854775808, 16, -3, 48, 4, 8]");
    }

    private Object run(Path generated, Path caller) throws Exception {
        Path classes = directory.resolve("classes");
        Invocation.javac(classes, generated, caller).succeed();
        doca4j("build", AWKWARD, "--output", classes).succeed();
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {classes.toUri().toURL()})) {
            return loader.loadClass("Caller").getMethod("call", Device.class).invoke(null, doca.dpaDevice());
        }
    }

    @Test
    void whatAnEarlierReleaseGeneratedStillRunsAndIsReplaced() throws Exception {
        Path old = Files.createDirectories(directory.resolve("a/b")).resolve("Awkward.java");
        Files.copy(Path.of("src/test/resources/formats/generated-without-manifest.txt"), old);
        Path caller = Files.writeString(directory.resolve("Caller.java"), """
                import a.b.Awkward;
                import a.b.Awkward.*;
                import io.github.doca4j.*;
                import java.lang.foreign.MemorySegment;

                public interface Caller {
                    static Object call(Device device) {
                        Dpa dpa = device.startDpa(Awkward.app());
                        Cell cell = new Cell((byte) 1, (byte) 2, (short) 3, (short) 4, (short) 5);
                        return dpa.bind(Awkward.class).app_(new Launch_(Mode.MODE_FAST, 1, new LaunchInner((byte) 19),
                                new short[2][3], cell, MemorySegment.ofArray(new int[1]), dpa.upload(new long[] {7000})));
                    }
                }
                """);
        assertThat(run(old, caller)).isEqualTo(7014L);
        assertThat(generate(CONSTANTS).file()).isEqualTo(old).content().contains("record LaunchEither(");
    }

    @Test
    void aNewOrderThatJavacWouldMissStopsIt() throws IOException {
        Path source = Files.writeString(directory.resolve("range.c"), """
                #include <doca_dpa_dev.h>
                struct range { int32_t low; int64_t high; } __dpa_global__;
                struct mixed { _Bool flag; int32_t count; } __dpa_global__;
                __dpa_rpc__ uint64_t cut(struct range r, struct mixed m, int32_t from, int32_t to) {
                    return (uint64_t)(r.low + m.count + from + to);
                }
                """);
        Object[] command = {"generate", "--name=range", source, "--interface=Ranges", "--output", directory};
        Path file = doca4j(command).file();
        String before = Files.readString(file).replace("\n", "\r\n");
        Files.writeString(file, before);
        Files.writeString(
                source,
                Files.readString(source)
                        .replace("int32_t low; int64_t high;", "int64_t high; int32_t low;")
                        .replace("_Bool flag; int32_t count;", "int32_t count; _Bool flag;")
                        .replace("from, int32_t to", "to, int32_t from"));
        Invocation stopped = doca4j(command);
        stopped.fail(1, "Range(low, high) becomes Range(high, low)", "cut(r, m, from, to) becomes", "delete " + file);
        assertThat(stopped.errors()).doesNotContain("Mixed");
        assertThat(Files.readString(file)).isEqualTo(before);
        Files.delete(file);
        assertThat(doca4j(command).file()).content().contains("record Range(long high, int low)");
    }

    @Test
    void theSameSourcesGiveTheSameTextAnywhere() throws IOException {
        Path first = generate(CONSTANTS).file();
        Path moved = Files.createDirectories(directory.resolve("moved $(sources)/deep"));
        Files.copy(Apps.source("awkward"), moved.resolve("other.c"));
        Path second = doca4j(
                        "generate",
                        "--name=awkward",
                        "--struct=stored",
                        moved.getParent(),
                        "--constant=SLOTS,CELL_BYTES,LOWEST,ALL_BITS",
                        "--interface=a.b.Awkward",
                        "--output",
                        moved)
                .file();
        assertThat(second).isNotEqualTo(first).hasSameBinaryContentAs(first);
    }

    @Test
    void onlyItsOwnUneditedOutputIsReplaced() throws IOException {
        Path file = generate(CONSTANTS).file();
        Files.writeString(file, "\uFEFF" + Files.readString(file).replace("\n", "\r\n"));
        assertThat(generate(CONSTANTS, "--as=cell.a_b=int").file()).content().contains("int aB_,");
        for (String mine : new String[] {Files.readString(file) + "// Mine.\n", "interface Awkward {}", ""}) {
            Files.writeString(file, mine);
            generate(CONSTANTS).fail(1, file.toString(), "left alone");
            assertThat(file).hasContent(mine);
        }
    }

    @Test
    void wrongOptionsGetTheReason() {
        generate("--constant=GREETING").fail(1, "'GREETING'", "integer macro");
        generate("--constant=SLOTS);int(x").fail(1, "takes names");
        generate(CONSTANTS, "--as=get_x.adress=DeviceBuffer").fail(1, "get_x.adress", "no such parameter");
        generate(CONSTANTS, "--as=get_x.address=String").fail(1, "not 'String'");
        generate(CONSTANTS, "--as=notify.launch=DeviceBuffer").fail(1, "doca_dpa_dev_sync_event_t");
        for (String name : new String[] {"a.new.K", "../K", "a.Launch", "a.record", "K {} class L"}) {
            doca4j("generate", AWKWARD, "--interface", name, "--output", directory)
                    .fail(2, "'" + name + "'");
        }
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void sourcesMayShareAStructsNameButNotAConstants() throws IOException {
        for (int bits : new int[] {16, 32}) {
            Files.writeString(directory.resolve(bits + ".c"), """
                    #include <doca_dpa_dev.h>
                    enum { BITS = %1$d };
                    struct word { uint%1$d_t bits; } __dpa_global__;
                    __dpa_rpc__ uint64_t take%1$d(struct word word) { return word.bits; }
                    """.formatted(bits));
        }
        Object[] command = {"generate", "--name=words", directory, "--interface=Words", "--output", directory};
        assertThat(doca4j(command).file())
                .content()
                .contains(
                        "take16(Word word)", "record Word(short bits)", "take32(Word_ word)", "record Word_(int bits)");
        doca4j(command, "--constant=BITS").fail(1, "BITS different values");
    }
}
