package io.github.doca4j;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.github.doca4j.internal.app.Manifest;
import io.github.doca4j.internal.base.Commands;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class MakefileIT {
    private static final Path MAKEFILE = Path.of("Makefile.dpa").toAbsolutePath();
    private static final String NOTIFIES = "SRC=" + MAKEFILE.resolveSibling("dpa-src/pipeline/pipeline.c");

    @TempDir
    Path directory;

    private Child make(Path sdk, Object... variables) {
        return Child.of("make", "-s", "-f", MAKEFILE)
                .with(variables)
                .in(directory)
                .env("DOCA_HOME", sdk)
                .env("DOCA4J_BACKEND", "auto");
    }

    private static Path emulator() {
        return Child.emulatorTree("3.6.1001");
    }

    private Manifest manifestOf(String library) throws IOException {
        Child.of("objcopy", "-O", "binary", "-j", Manifest.SECTION, library, directory.resolve("manifest"))
                .succeed();
        return new Manifest(Files.readString(directory.resolve("manifest")));
    }

    @Test
    void aPlainCProgramBuildsAgainstTheEmulatorAndLaunchesAKernel() throws IOException {
        Path app = directory.resolve("basics.a");
        Child.of(
                        emulator().resolve("tools/dpacc"),
                        Apps.source("basics"),
                        "-o",
                        app,
                        "-mcpu=nv-dpa-bf3",
                        "-hostcc=gcc",
                        "--devicecc-options=-Wall,-O2",
                        "--app-name=basics")
                .succeed();
        Child.assumeInstalled("pkg-config");
        Path sdk = Files.createSymbolicLink(directory.resolve("sdk"), emulator());
        String flags = Child.of("pkg-config", "--cflags", "--libs", "doca-dpa")
                .env("PKG_CONFIG_PATH", sdk.resolve("lib/pkgconfig"))
                .succeed();
        Child.of(
                        "cc",
                        "-Wall",
                        "-Wextra",
                        "-Werror",
                        "-o",
                        directory.resolve("client"),
                        "src/test/resources/c/client.c",
                        app)
                .with((Object[]) flags.split(" "))
                .succeed();
        assertThat(Child.of(directory.resolve("client")).succeed()).isEqualTo("30");
        assertThat(Child.of(directory.resolve("client"))
                        .env("DOCA4J_EMULATOR_PROFILE", "none")
                        .fail(1))
                .contains("DOCA_ERROR_NOT_FOUND");
    }

    @Test
    void itRebuildsOnlyAfterAChangeAndKeepsTheOldAppOnFailure() throws IOException {
        Path header = Files.writeString(directory.resolve("v.h"), "#define V 1\n");
        Files.writeString(
                directory.resolve("k.c"), "#include \"v.h\"\n__dpa_rpc__ unsigned long v(void) { return V; }\n");
        Path app = Path.of(make(emulator(), "SRC=k.c").succeed());
        assertThat(app).isEqualTo(directory.resolve("build/dpa/libk.so"));
        Object inode = Files.getAttribute(app, "unix:ino");
        make(emulator(), "SRC=k.c").succeed();
        assertThat(Files.getAttribute(app, "unix:ino")).isEqualTo(inode);
        Files.writeString(header, "#error broken\n");
        assertThat(make(emulator(), "SRC=k.c").fail(2)).contains("v.h:1", "broken");
        assertThat(Files.getAttribute(app, "unix:ino")).isEqualTo(inode);
        Files.writeString(header, "#define V 2\n");
        make(emulator(), "SRC=k.c").succeed();
        assertThat(Files.getAttribute(app, "unix:ino")).isNotEqualTo(inode);
    }

    @Test
    void pathsAreNeverMakeOrShellSyntax() throws IOException {
        Path odd = Files.createDirectories(directory.resolve("a 'b' \"c\" $(shell touch pwned) $x"));
        Path source = Files.copy(Apps.source("basics"), odd.resolve("k $y.c"));
        Child.of("cp", "-a", emulator(), odd.resolve("sdk")).succeed();
        Child.of("cp", "-a", MAKEFILE, MAKEFILE.resolveSibling("toolchain"), odd)
                .succeed();
        String app = Child.of(
                        "make",
                        "-s",
                        "-f",
                        odd.resolve("Makefile.dpa"),
                        "SRC=" + source,
                        "APP=k",
                        "OUT=" + odd,
                        "DOCA_HOME=" + odd.resolve("sdk"))
                .in(directory)
                .env("DOCA4J_BACKEND", "auto")
                .succeed();
        assertThat(Path.of(app)).isEqualTo(odd.resolve("libk.so")).isNotEmptyFile();
        assertThat(directory.resolve("pwned")).doesNotExist();
        assertThat(make(emulator(), "SRC=" + source, "APP=a;b").fail(2)).contains("APP must be a C identifier");
        assertThat(make(emulator()).fail(2)).contains("SRC=");
        assertThat(make(emulator(), "SRC=" + source, "HOSTCC=no-such-cc").fail(2))
                .contains("Install gcc");
        assertThat(make(directory, "SRC=" + source).fail(2)).contains("no libdoca_common");
    }

    /** The emulator's tree, with one tool replaced by a script. */
    private Path sdkWith(String release, String tool, String script) throws IOException {
        Path sdk = directory.resolve("sdk-" + release);
        Child.of("cp", "-a", Child.emulatorTree(release), sdk).succeed();
        Files.writeString(
                sdk.resolve("tools").resolve(tool), "#!/bin/bash\nreal=${0%/*}/../real/tools/" + tool + "\n" + script);
        Files.createSymbolicLink(sdk.resolve("real"), Child.emulatorTree(release));
        return sdk;
    }

    @ParameterizedTest
    @CsvSource({"3.0.0000, false, ''", "3.6.1001, true, ',nv-dpa-cx9'"})
    void dpaccGetsTheFlagsOfItsRelease(String release, boolean hasAttributes, String newerTargets) throws IOException {
        Path sdk = sdkWith(release, "dpacc", "printf '%s\\n' \"$@\" >\"$RECORD\"; exec \"$real\" \"$@\"");
        make(sdk, "SRC=" + Apps.source("basics"))
                .env("RECORD", directory.resolve("flags"))
                .succeed();
        List<String> flags = Files.readAllLines(directory.resolve("flags"));
        assertThat(flags)
                .contains(
                        "-mcpu=nv-dpa-bf3,nv-dpa-cx7,nv-dpa-cx8" + newerTargets,
                        "-hostcc=gcc",
                        "-flto",
                        "-hostcc-options=-Wno-deprecated-declarations -Werror -Wall -Wextra -DFLEXIO_ALLOW_EXPERIMENTAL_API -fPIC",
                        "-device-libs=-L" + sdk + "/lib -ldoca_dpa_dev -ldoca_dpa_dev_comm",
                        "-I" + sdk + "/include");
        assertThat(flags)
                .anyMatch(flag -> flag.matches("--devicecc-options=-Wno-deprecated-declarations -Werror -Wall -Wextra"
                        + "( -Wno-\\S+)+ -DFLEXIO_DEV_ALLOW_EXPERIMENTAL_API -O2"));
        assertThat(flags.contains("--dpa-proc-attr=attributes.blob")).isEqualTo(hasAttributes);
    }

    static Stream<Arguments> attributeFiles() {
        String on = "Generating_Empty_CQE: true\n";
        return Stream.of(
                arguments("", "Feature_list:\n  " + on),
                arguments(
                        "{\"Feature_list\": {\"Other\": true}}",
                        "{\"Feature_list\": {Generating_Empty_CQE: true, \"Other\": true}}\n"),
                arguments("Feature_list: {}\n", "Feature_list:\n  " + on),
                arguments(
                        "\uFEFF Feature_list:\r\n# Generating_Empty_CQE: false\r\n     Other: true",
                        " Feature_list:\n     " + on + "# Generating_Empty_CQE: false\n     Other: true\n"),
                arguments("Feature_list:\n  " + on, "Feature_list:\n  " + on));
    }

    /** Builds with a tool that keeps the last file of attributes that it has converted, which is the one for dpacc. */
    private Child makeRecordingAttributes(Object... variables) throws IOException {
        Path sdk = sdkWith("3.6.1001", "dpa-app-attributes2blob", "cp \"$1\" \"$RECORD\"; exec \"$real\" \"$@\"");
        return make(sdk, variables).env("RECORD", directory.resolve("given"));
    }

    @ParameterizedTest
    @MethodSource("attributeFiles")
    void anAppThatNotifiesGetsItsAttributeBesideTheUsers(String own, String merged) throws IOException {
        Path yaml = Files.writeString(directory.resolve("own.yaml"), own);
        makeRecordingAttributes(NOTIFIES, "DPA_ATTRIBUTES=" + (own.isEmpty() ? "" : yaml))
                .succeed();
        assertThat(Files.readString(directory.resolve("given"))).isEqualTo(merged);
    }

    @Test
    void theAttributeIsLeftOutWhereItIsNotNeeded() throws IOException {
        makeRecordingAttributes("SRC=" + Apps.source("basics")).succeed();
        assertThat(directory.resolve("given")).hasContent("Feature_list:");
    }

    @Test
    void anAttributeThatIsSwitchedOffStaysOff() throws IOException {
        Path yaml = Files.writeString(directory.resolve("off.yaml"), "Feature_list:\n  Generating_Empty_CQE: False\n");
        Commands.Result off =
                makeRecordingAttributes(NOTIFIES, "DPA_ATTRIBUTES=off.yaml").run();
        assertThat(off.errors()).contains("will wake no thread", "off.yaml switches Generating_Empty_CQE off");
        assertThat(off.status()).isZero();
        assertThat(directory.resolve("given")).hasSameTextualContentAs(yaml);
    }

    @Test
    void anAppWhoseThreadOnlyJavaWakesHasTheAttribute() throws IOException {
        makeRecordingAttributes("SRC=" + MAKEFILE.resolveSibling("dpa-src/counter/counter.c"))
                .succeed();
        assertThat(directory.resolve("given")).content().contains("Generating_Empty_CQE: true");
    }

    @Test
    void anAppIsInstrumentedUnlessThatIsTurnedOffOrItHasSanitizers() throws IOException {
        String source = "SRC=" + Apps.source("forgetful");
        assertThat(isInstrumented(make(emulator(), source)
                        .env("DOCA4J_EMULATOR_STRICT", "")
                        .succeed()))
                .isTrue();
        assertThat(isInstrumented(make(emulator(), source, "DPA_STRICT=false").succeed()))
                .isFalse();
        Commands.Result sanitized =
                make(emulator(), source, "SANITIZE=undefined").run();
        assertThat(sanitized.errors()).contains("strict mode is off for this build");
        assertThat(isInstrumented(sanitized.output())).isFalse();
    }

    /** The device image, with its symbols, lies inside the app. */
    private static boolean isInstrumented(String app) throws IOException {
        return Files.readString(Path.of(app), ISO_8859_1).contains("__tsan_");
    }

    @Test
    void everyHostFunctionHasCLinkageInCxx() throws IOException {
        Child.assumeInstalled("g++");
        // A second declaration is an error unless the header's has C linkage too.
        Pattern prototype = Pattern.compile("(?m)^(?!typedef|static)\\w[^;(){}#]*\\b(doca|flexio)\\w+\\([^;{]*;");
        StringBuilder source = new StringBuilder();
        try (Stream<Path> headers = Files.list(emulator().resolve("include"))) {
            for (Path header : headers.filter(file -> file.toString().matches(".*/doca(_(?!dpa_dev)\\w+|4j_emu)\\.h"))
                    .toList()) {
                source.append("#include \"" + header.getFileName() + "\"\n");
                prototype
                        .matcher(Files.readString(header))
                        .results()
                        .forEach(found -> source.append("extern \"C\" " + found.group() + "\n"));
            }
        }
        assertThat(source).contains("doca_dpa_create(", "doca_rdma_create(");
        Child.of("g++", "-fsyntax-only", "-Wall", "-Werror", "-I" + emulator().resolve("include"), "-xc++", "-")
                .input(source.toString())
                .succeed();
    }

    @Test
    void aDpaccThatRefusesATargetListGetsOneTarget() throws IOException {
        Path sdk = sdkWith(
                "3.0.0000",
                "dpacc",
                "[[ $* != *-mcpu=*,* ]] || { echo 'bad -mcpu' >&2; exit 1; }; exec \"$real\" \"$@\"");
        assertThat(manifestOf(make(sdk, "SRC=" + Apps.source("basics")).succeed())
                        .property("targets"))
                .isEqualTo("nv-dpa-bf3");
    }

    @Test
    void aRiscVCrossCompilerGivesTheSameManifest() throws IOException {
        Child.assumeInstalled("clang");
        Path sdk = sdkWith(
                "3.6.1001",
                "dpa-clang",
                "exec clang --target=riscv64-unknown-elf -march=rv64imac \"${@/-mcpu=*/-mabi=lp64}\"");
        Files.writeString(sdk.resolve("tools/dpacc"), "#!/bin/bash\nexec \"${0%/*}/../real/tools/dpacc\" \"$@\"");
        String source = "SRC=" + Apps.source("types") + "\n" + Apps.source("threads");
        Manifest cross = manifestOf(make(sdk, source, "STRUCTS=only_named").succeed());
        Manifest host =
                manifestOf(make(emulator(), source, "STRUCTS=only_named").succeed());
        assertThat(cross.functions()).hasSizeGreaterThan(20).isEqualTo(host.functions());
        assertThat(cross.property("calls")).isEqualTo("doca_dpa_dev_thread_notify");
        assertThat(cross.structs()).containsKeys("only_named", "job").isEqualTo(host.structs());
    }
}
