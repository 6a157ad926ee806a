package io.github.doca4j.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.internal.base.Commands;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.Child;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What C programs are reported to do on a device passes on the strict emulator. */
class ReportedCallsIT {
    @Test
    void theyRunAndAProgramWithNoLogSeesItsOneWarning(@TempDir Path directory) {
        Path sdk = Child.emulatorTree("3.6.1001");
        Path archive = directory.resolve("hazards.a");
        Path program = directory.resolve("program");
        Child.of(sdk.resolve("tools/dpacc"), Apps.source("hazards"), "-o", archive)
                .with("-mcpu=nv-dpa-bf3", "-hostcc=gcc", "--app-name=hazards")
                .succeed();
        Child.of("cc", "-Wall", "-Wextra", "-Werror", "-o", program, "src/test/resources/c/reported_calls.c", archive)
                .with("-I" + sdk.resolve("include"), "-L" + sdk.resolve("lib"), "-Wl,--no-as-needed")
                .with("-ldoca_dpa", "-ldoca_rdma", "-ldoca_common", "-lflexio")
                .with("-Wl,--disable-new-dtags,-rpath," + sdk.resolve("lib"))
                .succeed();
        Commands.Result result = Child.of(program).run();

        assertThat(result.output().lines())
                .as(result.errors())
                .containsExactly("progress 0", "progress 0", "abc 1", "abc 2", "notified");
        assertThat(result.errors().lines())
                .singleElement()
                .asString()
                .contains(Apps.line("hazards", "notifies"), "no attributes file");
    }
}
