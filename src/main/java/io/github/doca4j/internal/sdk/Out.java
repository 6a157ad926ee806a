package io.github.doca4j.internal.sdk;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.ObjIntConsumer;
import java.util.function.ToIntFunction;

/** Calls a DOCA function whose last act is to fill in an output parameter. */
public final class Out {
    /** Zeroed and roomy, so that a result narrower than expected still reads back right. */
    private static final long CELL_BYTES = 64;

    private Out() {}

    public static MemorySegment cell(Arena arena) {
        return arena.allocate(CELL_BYTES, Long.BYTES);
    }

    public static long read(MemorySegment cell) {
        return cell.get(JAVA_LONG, 0);
    }

    /** It ends with a zero even if DOCA fills it. */
    public static MemorySegment textCell(Arena arena, int capacity) {
        return arena.allocate(capacity + 1L);
    }

    public static long value(String function, ToIntFunction<MemorySegment> call) {
        return value(function, call, Status::check);
    }

    public static MemorySegment pointer(String function, ToIntFunction<MemorySegment> call) {
        return MemorySegment.ofAddress(value(function, call));
    }

    public static String text(String function, int capacity, ToIntFunction<MemorySegment> call) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment text = textCell(arena, capacity);
            Status.check(function, call.applyAsInt(text));
            return text.getString(0);
        }
    }

    public static long value(String function, ToIntFunction<MemorySegment> call, ObjIntConsumer<String> check) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment cell = cell(arena);
            check.accept(function, call.applyAsInt(cell));
            return read(cell);
        }
    }
}
