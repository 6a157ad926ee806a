package io.github.doca4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.doca4j.internal.app.CType;
import io.github.doca4j.internal.app.Drift;
import io.github.doca4j.internal.app.Manifest;
import io.github.doca4j.internal.call.Codec;
import io.github.doca4j.testing.Child;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Edits C, and compares what the compiler says before and after. */
class DriftIT {
    private static final String SOURCE = """
            #include <stdint.h>
            enum mode { SLOW = 1, FAST = 2 };
            struct rule { int32_t low, high; uint32_t kind : 4; enum mode mode; uint8_t grid[2][3]; uint8_t last; };
            __dpa_rpc__ uint64_t apply(uint64_t from, uint64_t to) { struct rule *rule = 0; return 0; }
            """;

    @TempDir
    static Path directory;

    private static Manifest original;

    private static Manifest read(String tool, String compiler, String source) throws IOException {
        Path file = Files.writeString(directory.resolve("source.c"), source);
        return Manifest.excerpt("doca4j-manifest\t1\n"
                + Child.of("toolchain/" + tool, file, "", compiler).succeed());
    }

    @BeforeAll
    static void readOriginal() throws IOException {
        original = read("signatures", "cc", SOURCE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            low, high       | high, low               | field low of struct rule was at byte 0, and is at byte 4 in the app
            low, high       | low, middle, high       | field middle of struct rule is new
            low, high       | low, top                | field high of struct rule is gone
            int32_t low     | uint32_t low            | field low of struct rule was int32_t, and is uint32_t in the app
            kind : 4        | kind : 5                | field kind of struct rule was uint32_t:4, and is uint32_t:5 in the app
            uint32_t kind   | uint32_t : 1, kind      | field kind of struct rule was at bit 64, and is at bit 65 in the app
            FAST = 2        | FAST = 3                | the constant FAST of field mode of struct rule was 2, and is 3 in the app
            [2][3]          | [3][2]                  | field grid of struct rule was uint8_t[2][3], and is uint8_t[3][2] in the app
            last; }         | last; int : 32; }       | the size of struct rule was 24, and is 28 in the app
            from, uint64_t to | to, uint64_t from     | parameter from of apply was number 1, and is number 2 in the app
            uint64_t from   | unsigned long start     |
            int32_t low     | int low                 |
            """)
    void aChangeIsNamed(String before, String after, String difference) throws IOException {
        assertThat(SOURCE).contains(before);
        assertThat(Drift.between(original, read("signatures", "cc", SOURCE.replace(before, after))))
                .isEqualTo(difference);
    }

    @ParameterizedTest
    @ValueSource(strings = {"gcc", "clang"})
    void eachIntegerConstantIsListedAndNothingElse(String compiler) throws IOException {
        Child.assumeInstalled(compiler);
        Map<String, Long> values = new TreeMap<>();
        read("constants", compiler, """
                #include <stdint.h>
                #define BIT(n) (1ull << (n))
                #define BEGIN do {
                #define OPEN BEGIN (
                #define TYPE uint32_t
                #define TEXT "text"
                #define RATIO 1e3
                #define VARIABLE counter
                #define GONE 1
                #undef GONE
                #define TOP BIT(63)
                #define COMMA ','
                int counter;
                typedef enum __attribute__((packed)) { FIRST = sizeof(TYPE), SECOND = COMMA,
                    THIRD } order;
                int local(void) { enum { LOCAL }; return LOCAL; }
                #define BELOW (-THIRD)
                """.replace("\n", "\r\n"))
                .constants()
                .forEach((name, definitions) ->
                        values.put(name, definitions.getFirst().value()));
        assertThat(values)
                .isEqualTo(Map.of(
                        "TOP", Long.MIN_VALUE, "COMMA", 44L, "FIRST", 4L, "SECOND", 44L, "THIRD", 45L, "BELOW", -45L));
    }

    @Test
    void anOldAppsBitFieldsTakeASegmentAndNoRecord() throws IOException {
        record Flags(int low, int high, int word) {}
        Manifest old = new Manifest(Files.readString(Path.of("src/test/resources/formats/manifest-1.txt")));
        CType flags = old.functions().get("flag_sum").parameters().getFirst().type();
        MemorySegment bytes = MemorySegment.ofArray(new int[] {5, 100});
        MemorySegment read =
                (MemorySegment) Codec.of(MemorySegment.class, flags, "flags").read(bytes, 0, Map.of());
        assertThat(read.mismatch(bytes)).isEqualTo(-1);
        assertThatThrownBy(() -> Codec.of(Flags.class, flags, "flags")).hasMessageContaining("build it again");
    }
}
