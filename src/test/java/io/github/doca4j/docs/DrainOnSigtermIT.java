package io.github.doca4j.docs;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.testing.Child;
import java.io.BufferedReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class DrainOnSigtermIT {
    private static final int KILLED_BY_SIGTERM = 128 + 15;

    @Test
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void theExampleAnswersAllThatItHasTaken(@TempDir Path directory) throws Exception {
        Path errors = directory.resolve("errors");
        Process service = Child.java(Class.forName("DrainOnSigterm"), Child.LOG_TO_STDERR)
                .with("dpa-src/stream/stream.c")
                .builder()
                .redirectError(errors.toFile())
                .start();
        try (BufferedReader output = service.inputReader()) {
            assertThat(output.readLine()).isEqualTo("serving");
            // systemd signals every process of a service, which on the emulator includes that of the DPA.
            service.descendants().forEach(ProcessHandle::destroy);
            service.toHandle().destroy();

            List<String> rest = output.lines().toList();
            assertThat(Files.readString(errors)).doesNotContain("Exception", "At exit");
            assertThat(rest).singleElement().asString().matches("took (\\d{4,}), answered \\1");
            assertThat(service.waitFor()).isEqualTo(KILLED_BY_SIGTERM);
        } finally {
            service.destroyForcibly();
        }
    }
}
