package io.github.doca4j.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.CloseException;
import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.DocaCallException;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.Launch;
import io.github.doca4j.dpa.DpaThread;
import io.github.doca4j.dpa.Notification;
import io.github.doca4j.internal.base.Commands;
import io.github.doca4j.internal.load.Loader;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How hazards reach a program, whichever rule they are of. */
class StrictModeIT extends HazardTest {
    private static final String HAZARD = "in the middle of a log line";

    @TempDir
    Path directory;

    /** Returns once the hazard has happened, without a call that would report it. */
    private void raiseUnseen(Dpa dpa) {
        dpa.launch("say", Launch.threads(1), 0);
        eventually(() -> !emulator().hazards().isEmpty());
        assertHazard(HAZARD);
    }

    @Test
    void theNextCopyFailsOnceAndTheContextGoesOn() {
        Dpa dpa = startIn(true);
        DeviceBuffer buffer = dpa.upload(new long[] {5});
        raiseUnseen(dpa);
        assertRefused(DocaCallException.class, buffer::toLongArray, HAZARD);
        assertThat(buffer.toLongArray()).containsExactly(5);
        dpa.launch("say", Launch.threads(8), 0).await(SOON);
    }

    @Test
    void aCloseThatReportsAHazardSucceedsTheNextTime() {
        Dpa dpa = startIn(true);
        raiseUnseen(dpa);
        assertRefused(CloseException.class, dpa::close, HAZARD);
        dpa.close();
    }

    @Test
    void aCloseReportsTheHazardOfAThreadThatNothingWaitedFor() {
        Dpa dpa = startIn(true);
        DpaThread thread = DpaThread.builder(dpa, "say_and_finish").start();
        Notification notification = thread.newNotification();
        dpa.call("wake", notification);
        thread.run();
        eventually(() -> !emulator().hazards().isEmpty());
        assertHazard(HAZARD);
        assertRefused(CloseException.class, dpa::close, HAZARD);
        dpa.close();
    }

    @Test
    void aContextKeepsTheModeThatItStartedIn() {
        Dpa lenient = startIn(false);
        assertThat(Loader.isStrictEmulator()).isFalse();
        emulator().strict(true);
        assertThat(Loader.isStrictEmulator()).isTrue();
        lenient.launch("say", Launch.threads(1), 0).await(SOON);
        assertHazard(HAZARD);
    }

    @Test
    void aContextListsOnlySoManyHazards() {
        emulator().strict(false);
        String places = IntStream.range(0, 70)
                .mapToObj(i -> "if (place == %d) DOCA_DPA_DEV_LOG_ERR(\"%d\");\n".formatted(i, i))
                .collect(Collectors.joining());
        Dpa dpa = startLogging(DpaApp.compiler()
                .text("#include <doca_dpa_dev.h>\n__dpa_rpc__ uint64_t say(uint64_t place) {\n" + places
                        + "return 0; }")
                .options("-O0")
                .compile());
        IntStream.range(0, 70).forEach(place -> dpa.call("say", place));
        assertThat(emulator().hazards()).hasSize(64).last().asString().contains("too many hazards");
    }

    @Test
    void theCommandLineIsStrictUnlessToldOtherwise() {
        emulator();
        Path app = Apps.get("hazards").path();
        Commands.Result lenient =
                Child.cli("run", "--no-strict", "--threads", 4, app, "say", 0).run();
        assertThat(lenient.status()).isZero();
        assertThat(lenient.errors()).containsOnlyOnce(HAZARD);
        assertThat(Child.cli("run", app, "say", 0)
                        .env("DOCA4J_EMULATOR_STRICT", "")
                        .fail(1))
                .contains(HAZARD);
        assertThat(Child.cli("run", "--strict", app, "say", 0)
                        .env("DOCA4J_EMULATOR_STRICT", "false")
                        .fail(1))
                .contains("doca4j: ", place("leaves a line open", "say"));
        assertThat(Child.cli("run", app, "say", 0)
                        .env("DOCA4J_EMULATOR_STRICT", "maybe")
                        .fail(1))
                .contains("DOCA4J_EMULATOR_STRICT", "true or false");
    }

    @Test
    void aStrictCProgramGetsADevicesLimitAndLogLinesAndHearsOnceOfAnOldApp() throws IOException {
        emulator();
        Child.assumeInstalled("pkg-config");
        Path sdk = directory.resolve("sdk");
        Child.of("cp", "-a", Loader.libraries().install().home(), sdk).succeed();
        Path header = sdk.resolve("include/doca4j_emu_app.h");
        Files.writeString(header, Files.readString(header).replaceFirst("APP_VERSION \\d+", "APP_VERSION 1"));
        Path archive = directory.resolve("hazards.a");
        Path client = directory.resolve("client");
        Child.of(sdk.resolve("tools/dpacc"), Apps.source("hazards"), "-o", archive)
                .with("-mcpu=nv-dpa-bf3", "-hostcc=gcc", "--app-name=hazards")
                .succeed();
        String flags = Child.of("pkg-config", "--cflags", "--libs", "doca-dpa")
                .env("PKG_CONFIG_PATH", sdk.resolve("lib/pkgconfig"))
                .succeed();
        Child.of("cc", "-o", client, "src/test/resources/c/strict_client.c", archive)
                .with((Object[]) flags.split(" "))
                .succeed();

        Commands.Result strict =
                Child.of(client).env("DOCA4J_EMULATOR_STRICT", "").run();
        assertThat(strict.output())
                .startsWith("/  1/[DOCA][DPA DEVICE][ERR] 000")
                .endsWith("\n128");
        assertThat(strict.output().lines().map(String::length)).startsWith(491, 138);
        assertThat(strict.errors()).containsOnlyOnce("built by an earlier doca4j");
        Commands.Result lenient =
                Child.of(client).env("DOCA4J_EMULATOR_STRICT", "false").run();
        assertThat(lenient.output()).contains("0".repeat(600)).endsWith("\n256");
        assertThat(lenient.errors()).isEmpty();
    }
}
