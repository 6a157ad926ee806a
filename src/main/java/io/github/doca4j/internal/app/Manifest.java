package io.github.doca4j.internal.app;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The signature manifest that Makefile.dpa embeds in an app; docs/formats.md has the format. */
public final class Manifest {
    public static final String SECTION = ".doca4j_manifest";
    private static final int VERSION = 1;

    private final Map<String, String> properties = new HashMap<>();
    private final Map<String, CFunction> functions = new TreeMap<>();
    private final Map<String, Set<CType>> structs = new TreeMap<>();

    /** Types are numbered anew in each source. */
    private final Map<String, CType> types = new HashMap<>();

    /** Parses the text, or says why this release cannot. */
    public Manifest(String text) throws IOException {
        Deque<String[]> lines =
                text.lines().map(line -> line.split("\t", -1)).collect(Collectors.toCollection(ArrayDeque::new));
        try {
            String[] header = lines.remove();
            if (!header[0].equals("doca4j-manifest")) {
                throw new IllegalArgumentException("no header");
            }
            if (Integer.parseInt(header[1]) > VERSION) {
                throw new IOException("its manifest has version " + header[1] + ", and this doca4j reads up to "
                        + VERSION + ". Upgrade doca4j, or rebuild the app with this one");
            }
            while (!lines.isEmpty()) {
                read(lines.remove(), lines);
            }
            List.of("app", "symbol", "backend", "doca", "dpacc").forEach(this::property);
        } catch (RuntimeException e) {
            throw new IOException("its manifest is damaged. Rebuild it", e);
        }
    }

    private void read(String[] line, Deque<String[]> rest) {
        switch (line[0]) {
            case "source" -> types.clear();
            case "type" -> types.put(line[1], readType(line, rest));
            case "struct" ->
                structs.computeIfAbsent(line[1], _ -> new LinkedHashSet<>()).add(type(line[2]));
            case "function" -> {
                List<CFunction.Parameter> parameters = take(rest, "param").stream()
                        .map(parameter -> new CFunction.Parameter(parameter[1], type(parameter[2])))
                        .toList();
                functions.put(line[2], new CFunction(line[2], line[1].equals("rpc"), parameters));
            }
            default -> properties.put(line[0], line[1]);
        }
    }

    private CType readType(String[] line, Deque<String[]> rest) {
        CType.Kind kind = CType.Kind.valueOf(line[2].toUpperCase(Locale.ROOT));
        List<String[]> members = take(rest, "field", "bitfield");
        List<CType.Field> fields = members.stream()
                .filter(member -> member[0].equals("field"))
                .map(field -> new CType.Field(field[1], type(field[2]), Long.parseLong(field[3])))
                .toList();
        boolean isArray = kind == CType.Kind.ARRAY;
        return new CType(
                kind,
                Long.parseLong(line[3]),
                Long.parseLong(line[4]),
                line[5],
                isArray || line[6].equals("-") ? "" : line[6],
                isArray ? type(line[6]) : null,
                fields,
                fields.size() < members.size());
    }

    private static List<String[]> take(Deque<String[]> lines, String... keywords) {
        List<String[]> taken = new ArrayList<>();
        while (!lines.isEmpty() && Arrays.asList(keywords).contains(lines.element()[0])) {
            taken.add(lines.remove());
        }
        return taken;
    }

    private CType type(String number) {
        return requireNonNull(types.get(number));
    }

    public String property(String name) {
        return requireNonNull(properties.get(name));
    }

    public Map<String, CFunction> functions() {
        return Collections.unmodifiableMap(functions);
    }

    /** A name has several types if sources define it differently. */
    public Map<String, Set<CType>> structs() {
        return Collections.unmodifiableMap(structs);
    }
}
