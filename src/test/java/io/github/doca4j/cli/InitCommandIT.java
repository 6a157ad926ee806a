package io.github.doca4j.cli;

import static io.github.doca4j.cli.Invocation.doca4j;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.testing.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Maven needs doca4j to be installed, so it is .ci/packaging that builds the project with its pom. */
class InitCommandIT {
    @TempDir
    Path directory;

    @Test
    void theProjectsJavaCompilesUntilAStructChanges() throws IOException {
        Path project = directory.resolve("<my> ${project}");
        doca4j("init", project, "--package=org.acme").succeed();
        assertThat(project.resolve("pom.xml"))
                .content()
                .contains("<artifactId>my-project</artifactId>", "org.acme.Kernels")
                .doesNotContain("com.example");
        compile(project).succeed();
        Path kernels = project.resolve("src/main/c/kernels.c");
        Files.writeString(kernels, Files.readString(kernels).replace("factor", "scale"));
        compile(project).fail(1, "Main.java", "KernelsTest.java", "withFactor");
    }

    private Invocation compile(Path project) {
        Path generated = doca4j(
                        "generate",
                        "--name=kernels",
                        project.resolve("src/main/c"),
                        "--interface=org.acme.Kernels",
                        "--constant=MAX_VALUES",
                        "--output",
                        directory)
                .file();
        return Invocation.javac(
                directory,
                generated,
                project.resolve("src/main/java/org/acme/Main.java"),
                project.resolve("src/test/java/org/acme/KernelsTest.java"));
    }

    @Test
    void clangReadsTheKernelWithTheFlagsForClangd() throws IOException {
        Child.assumeInstalled("clang");
        doca4j("init", directory).succeed();
        assertThat(directory.resolve(".clangd")).content().contains("CompilationDatabase: target/clangd");
        Child clang = Child.of("clang", "-fsyntax-only", "-Werror")
                .with(Files.readAllLines(directory.resolve("target/clangd/compile_flags.txt"))
                        .toArray())
                .with(directory.resolve("src/main/c/kernels.c"));
        assertThat(clang.succeed()).isEmpty();
    }

    @Test
    void nothingIsWrittenBesideAFileThatWouldBeLost() throws IOException {
        Path pom = Files.writeString(directory.resolve("pom.xml"), "mine");
        doca4j("init", directory).fail(1, "Nothing was written", pom.toString());
        doca4j("init", directory, "--package=org.new").fail(2, "'org.new'");
        doca4j("init", pom).fail(1, "Cannot write", pom.toString());
        assertThat(directory.toFile().list()).containsExactly("pom.xml");
        assertThat(pom).hasContent("mine");
    }
}
