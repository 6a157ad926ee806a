package io.github.doca4j.cli;

import io.github.doca4j.internal.app.Makefile;
import io.github.doca4j.internal.load.Kit;
import io.github.doca4j.internal.load.Loader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The options with which clangd can read device code on this machine. */
final class CompileFlags {
    private CompileFlags() {}

    static void write(Path directory, List<Path> includes, List<String> compilerOptions) throws IOException {
        List<String> flags = new ArrayList<>(List.of(
                "-xc",
                "-ffreestanding",
                "-funsigned-char",
                "-Wall",
                "-Wextra",
                "-D__DPA__",
                "-D__dpa_global__=",
                "-D__dpa_rpc__="));
        flags.addAll(compilerOptions);
        includes.forEach(include -> flags.add("-I" + Makefile.line(include)));
        Path home = Loader.libraries().install().home();
        Stream.of(
                        Kit.root().resolve("toolchain/include"),
                        home.resolve("include"),
                        home.resolveSibling("flexio/include"))
                .filter(Files::isDirectory)
                .forEach(headers -> flags.add("-isystem" + Makefile.line(headers)));
        // The format has no comments, so a macro marks the file as ours.
        Outputs.writeGenerated(
                directory.resolve("compile_flags.txt"),
                digest -> "-DDOCA4J_GENERATED_" + digest,
                String.join("\n", flags) + "\n");
    }
}
