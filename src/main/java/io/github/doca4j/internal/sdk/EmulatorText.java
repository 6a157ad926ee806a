package io.github.doca4j.internal.sdk;

import io.github.doca4j.internal.load.Loader;
import io.github.doca4j.internal.raw.doca4j_emu_h;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.Stream;

/** Text from the emulator's own functions. */
public final class EmulatorText {
    private EmulatorText() {}

    /** {@return each reason why work of the context stands still} DOCA has no call for that, so hardware gives none. */
    public static List<String> stalls(MemorySegment dpa) {
        return Loader.libraries().isEmulator()
                ? take(doca4j_emu_h.doca4j_emu_status(dpa, MemorySegment.NULL))
                        .distinct()
                        .toList()
                : List.of();
    }

    /** {@return the lines of a text that the emulator has allocated} This frees it. */
    public static Stream<String> take(MemorySegment text) {
        try {
            return text.getString(0).lines();
        } finally {
            doca4j_emu_h.doca4j_emu_free(text);
        }
    }
}
