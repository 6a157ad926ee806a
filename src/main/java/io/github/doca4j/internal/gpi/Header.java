package io.github.doca4j.internal.gpi;

import io.github.doca4j.internal.base.Commands;
import io.github.doca4j.internal.base.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The prototypes of an installed {@code doca_gpi.h}, read from the C preprocessor's output. */
final class Header {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final int MAX_TYPEDEF_DEPTH = 32;
    private static final Pattern STRING = Pattern.compile("\"(?:\\\\.|[^\"\\\\\\n])*+\"");
    private static final Pattern ATTRIBUTE = Pattern.compile("\\b__attribute__\\s*\\(");
    private static final Pattern BODY = Pattern.compile("\\{[^{}]*}");
    private static final Pattern TYPEDEF = Pattern.compile("\\btypedef\\s+([^()]*?)\\b(\\w+)\\s*$");
    private static final Pattern FUNCTION =
            Pattern.compile("^([^()]*?)\\b(doca_gpi_\\w+)\\s*\\((.*)\\)\\s*$", Pattern.DOTALL);
    private static final Set<String> QUALIFIERS = Set.of("", "const", "volatile", "extern", "__extension__");

    private final Map<String, String> typedefs = new HashMap<>();
    private final Map<String, Prototype> prototypes = new HashMap<>();

    private Header(String preprocessed) {
        for (String declaration : simplify(preprocessed).split(";", -1)) {
            Matcher typedef = TYPEDEF.matcher(declaration);
            Matcher function = FUNCTION.matcher(declaration);
            if (typedef.find()) {
                typedefs.put(typedef.group(2), typedef.group(1));
            } else if (function.find()) {
                List<CKind> parameters = Stream.of(function.group(3).split(",", -1))
                        .map(type -> resolve(type, 0))
                        .filter(kind -> !kind.equals(CKind.VOID))
                        .toList();
                prototypes.put(function.group(2), new Prototype(resolve(function.group(1), 0), parameters));
            }
        }
    }

    static Header read(Path home) throws IOException {
        Path include = home.resolve("include");
        Path file = include.resolve("doca_gpi.h");
        if (!Files.isReadable(file)) {
            throw new IOException(file + " is missing; install DOCA's GPI development package");
        }
        Path cuda = Path.of(Settings.environment("CUDA_HOME").orElse("/usr/local/cuda"), "include");
        Commands.Result result = Commands.run(
                TIMEOUT,
                "cc",
                "-E",
                "-P",
                "-x",
                "c",
                "-DDOCA_ALLOW_EXPERIMENTAL_API",
                "-I",
                include.toString(),
                "-I",
                cuda.toString(),
                file.toString());
        if (result.status() != 0) {
            throw new IOException("cc cannot preprocess " + file + ": " + result.errors());
        }
        return new Header(result.output());
    }

    Optional<Prototype> find(String function) {
        return Optional.ofNullable(prototypes.get(function));
    }

    /** Removes pragmas, strings, attributes and bodies, which leaves declarations that end with a semicolon. */
    private static String simplify(String source) {
        StringBuilder text = new StringBuilder(
                STRING.matcher(source.replaceAll("(?m)^\\s*#.*", "")).replaceAll(""));
        Matcher attribute = ATTRIBUTE.matcher(text);
        for (int from = 0; attribute.find(from); from = attribute.start()) {
            int end = attribute.end();
            for (int depth = 1; depth > 0 && end < text.length(); end++) {
                depth += text.charAt(end) == '(' ? 1 : text.charAt(end) == ')' ? -1 : 0;
            }
            text.delete(attribute.start(), end);
        }
        String flat = text.toString().replaceAll("\\)\\s*\\{", "); {");
        for (String before = ""; !flat.equals(before); flat = BODY.matcher(flat).replaceAll(" ")) {
            before = flat;
        }
        return flat;
    }

    /** The text is a type, which a parameter's name may follow. */
    private CKind resolve(String type, int depth) {
        if (type.contains("*") || type.contains("[")) {
            return CKind.POINTER;
        }
        List<String> words = Stream.of(type.split("\\s+", -1))
                .filter(word -> !QUALIFIERS.contains(word))
                .toList();
        String first = words.isEmpty() ? "void" : words.getFirst();
        String definition = typedefs.get(first);
        if (definition != null && depth < MAX_TYPEDEF_DEPTH) {
            return resolve(definition, depth + 1);
        }
        int sign = words.contains("unsigned") ? 0 : 1;
        return switch (first) {
            case "void" -> CKind.VOID;
            case "_Bool", "bool" -> CKind.integer(1);
            case "enum" -> CKind.integer(Integer.SIZE - 1);
            case "unsigned", "signed", "char", "short", "int", "long" ->
                words.contains("double") ? CKind.OTHER : CKind.integer(width(words) - sign);
            default -> CKind.OTHER;
        };
    }

    private static int width(List<String> words) {
        return words.contains("char")
                ? Byte.SIZE
                : words.contains("short") ? Short.SIZE : words.contains("long") ? Long.SIZE : Integer.SIZE;
    }
}
