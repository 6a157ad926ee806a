package io.github.doca4j.rdma;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.testing.Child;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The emulator's RDMA tasks, as a C program meets them. */
class TasksInCIT {
    @Test
    void tasksComeFromAPoolAppendTheirDataAndStopTheContextWhenTheyFail(@TempDir Path directory) {
        Path sdk = Child.emulatorTree("3.6.1001");
        Path program = directory.resolve("tasks");
        Child.of("cc", "-Wall", "-Wextra", "-Werror", "-o", program, "src/test/resources/c/rdma_tasks.c")
                .with("-I" + sdk.resolve("include"), "-L" + sdk.resolve("lib"), "-ldoca_rdma", "-ldoca_common")
                .with("-Wl,--disable-new-dtags,-rpath," + sdk.resolve("lib"))
                .succeed();
        assertThat(Child.of(program).succeed().lines())
                .containsExactly(
                        "DOCA_ERROR_NO_MEMORY",
                        "abc DOCA_SUCCESS",
                        "abcabc DOCA_SUCCESS",
                        "state 3",
                        "abcabc DOCA_ERROR_IO_FAILED",
                        "DOCA_ERROR_IN_PROGRESS",
                        "state 0");
    }
}
