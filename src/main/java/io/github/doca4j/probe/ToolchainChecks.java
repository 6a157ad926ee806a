package io.github.doca4j.probe;

import static io.github.doca4j.probe.Check.Trait.NOT_EMULATED;

import io.github.doca4j.DpaApp;
import io.github.doca4j.DpaAppException;
import java.util.List;

/** What dpacc takes in an entry point. Each check builds one part of {@code signatures.c}, and runs nothing. */
final class ToolchainChecks {
    static final List<Check> ALL = List.of(
            builds("unmarked-typedef", "a parameter of a typedef without __dpa_global__ builds", "UNMARKED_TYPEDEF"),
            builds("unmarked-enum", "a parameter of an enum without __dpa_global__ builds", "UNMARKED_ENUM"),
            builds(
                    "unmarked-nested-struct",
                    "a struct builds as a parameter, although a struct inside it has no __dpa_global__",
                    "UNMARKED_NESTED_STRUCT"),
            builds("pointer-member", "a struct with a pointer in it builds as a parameter", "POINTER_MEMBER"),
            builds("static-entry-point", "a static entry point builds, and the host can find it", "STATIC_ENTRY_POINT"),
            builds(
                    "macro-warnings",
                    "macros that clang would warn of in preprocessed text build, and so does a declaration after a label",
                    "MACRO_WARNINGS"));

    private ToolchainChecks() {}

    private static Check builds(String name, String expected, String part) {
        return new Check(name, expected, _ -> build(part), NOT_EMULATED);
    }

    private static Outcome build(String part) {
        try {
            DpaApp app = DpaApp.compiler()
                    .source(Lab.source("signatures.c"))
                    .options("-D" + part)
                    .compile();
            return Outcome.of(true, "it builds " + app.functions().getFirst());
        } catch (DpaAppException refused) {
            return Outcome.of(false, String.valueOf(refused.getMessage()));
        }
    }
}
