package io.github.doca4j.internal.app;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The signature manifest that Makefile.dpa embeds in an app; docs/formats.md has the format. */
public final class Manifest {
    public static final String SECTION = ".doca4j_manifest";
    public static final int VERSION = 1;

    /** A macro or enumerator, with the size of its C type. */
    public record Constant(long value, long size) {}

    private final Map<String, String> properties = new HashMap<>();
    private final Map<String, CFunction> functions = new TreeMap<>();
    private final Map<String, List<CType>> structs = new TreeMap<>();
    private final Map<String, List<Constant>> constants = new TreeMap<>();
    private final Map<String, CType> records = new HashMap<>();

    /** Types are numbered anew in each source. */
    private final Map<String, CType> types = new HashMap<>();

    /** Parses the text, or says why this release cannot. */
    public Manifest(String text) throws IOException {
        this(text, List.of("app", "symbol", "backend", "doca", "dpacc"));
    }

    /** Parses the part of a manifest that generated Java carries. */
    public static Manifest excerpt(String text) throws IOException {
        return new Manifest(text, List.of());
    }

    private Manifest(String text, List<String> requiredProperties) throws IOException {
        Deque<String[]> lines = new ArrayDeque<>();
        for (String line : text.lines().toList()) {
            lines.add(line.split("\t", -1));
        }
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
            if (!properties.keySet().containsAll(requiredProperties)) {
                throw new IllegalArgumentException("a property is missing");
            }
        } catch (RuntimeException e) {
            throw new IOException("its manifest is damaged. Rebuild it", e);
        }
    }

    /** Reads the manifest of an app that was just built, without mapping the app. */
    public static Manifest of(Path app) throws IOException {
        return new Manifest(new ElfFile(Files.readAllBytes(app)).text(SECTION).orElseThrow());
    }

    private void read(String[] line, Deque<String[]> rest) {
        switch (line[0]) {
            case "source" -> types.clear();
            case "type" -> types.put(line[1], readType(line, rest));
            case "struct" -> addStruct(line[1], type(line[2]));
            case "record" -> records.put(line[1], type(line[2]));
            case "constant" -> {
                constants.putIfAbsent(line[1], new ArrayList<>());
                requireNonNull(constants.get(line[1])).add(new Constant(bits(line[2]), bits(line[3])));
            }
            case "function" -> {
                List<CFunction.Parameter> parameters = new ArrayList<>();
                for (String[] parameter : take(rest, "param")) {
                    parameters.add(new CFunction.Parameter(parameter[1], type(parameter[2])));
                }
                functions.put(line[2], new CFunction(line[2], line[1].equals("rpc"), List.copyOf(parameters)));
            }
            default -> properties.put(line[0], line[1]);
        }
    }

    private void addStruct(String name, CType type) {
        structs.putIfAbsent(name, new ArrayList<>());
        List<CType> known = requireNonNull(structs.get(name));
        if (!known.contains(type)) {
            known.add(type);
        }
    }

    private CType readType(String[] line, Deque<String[]> rest) {
        CType.Kind kind = CType.Kind.valueOf(line[2].toUpperCase(Locale.ROOT));
        List<String[]> members = take(rest, "field", "bitfield");
        List<CType.Field> fields = new ArrayList<>();
        for (String[] member : members) {
            if (member[0].equals("field")) {
                fields.add(new CType.Field(member[1], type(member[2]), Long.parseLong(member[3])));
            } else if (member.length > 2 && type(member[2]).isInteger()) {
                fields.add(readBitField(member));
            }
        }
        List<Long> dimensions = new ArrayList<>();
        for (String[] lengths : take(rest, "dimensions")) {
            for (int i = 1; i < lengths.length; i++) {
                dimensions.add(Long.parseLong(lengths[i]));
            }
        }
        List<CType.Enumerator> enumerators = new ArrayList<>();
        for (String[] enumerator : take(rest, "enumerator")) {
            enumerators.add(new CType.Enumerator(enumerator[1], bits(enumerator[2])));
        }
        boolean isArray = kind == CType.Kind.ARRAY;
        return new CType(
                kind,
                Long.parseLong(line[3]),
                Long.parseLong(line[4]),
                line[5],
                isArray || line[6].equals("-") ? "" : line[6],
                isArray ? type(line[6]) : null,
                List.copyOf(fields),
                fields.size() < members.size(),
                List.copyOf(dimensions),
                List.copyOf(enumerators),
                null);
    }

    private CType.Field readBitField(String[] line) {
        long start = Long.parseLong(line[3]);
        CType.BitField bits = new CType.BitField((int) (start % Byte.SIZE), Integer.parseInt(line[4]));
        return new CType.Field(line[1], type(line[2]).withBitField(bits), start / Byte.SIZE);
    }

    /** A value is decimal or hexadecimal, and may need all 64 bits without a sign. */
    private static long bits(String value) {
        if (value.startsWith("0x")) {
            return Long.parseUnsignedLong(value.substring(2), 16);
        }
        return value.startsWith("-") ? Long.parseLong(value) : Long.parseUnsignedLong(value);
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

    public Optional<String> optionalProperty(String name) {
        return Optional.ofNullable(properties.get(name));
    }

    /** {@return whether the app's file must end with a {@link Checksum}} */
    boolean promisesChecksum() {
        return properties.containsKey("checksum");
    }

    public boolean isForEmulator() {
        return property("backend").equals("emulator");
    }

    public Map<String, CFunction> functions() {
        return Collections.unmodifiableMap(functions);
    }

    /** {@return the struct that describes each stream handler, by the name of the handler's C function} */
    public Map<String, CType> streamHandlers() {
        return handlers(AppImage.STREAM_HANDLER);
    }

    /** A handler's macro makes a thread function and a struct of one name, which starts with the prefix. */
    Map<String, CType> handlers(String prefix) {
        Map<String, CType> handlers = new TreeMap<>();
        structs.forEach((name, definitions) -> {
            if (name.startsWith(prefix) && functions.containsKey(name)) {
                handlers.put(name.substring(prefix.length()), definitions.getFirst());
            }
        });
        return handlers;
    }

    /** A name has a value for each source that defines it. */
    public Map<String, List<Constant>> constants() {
        return Collections.unmodifiableMap(constants);
    }

    /** {@return the C type of each generated record, by its simple name} Only an excerpt has any. */
    public Map<String, CType> records() {
        return Collections.unmodifiableMap(records);
    }

    /** A name has several types if sources define it differently. */
    public Map<String, List<CType>> structs() {
        return Collections.unmodifiableMap(structs);
    }
}
