package io.github.doca4j.cluster;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.github.doca4j.DocaException;
import io.github.doca4j.internal.raw.pmix_byte_object;
import io.github.doca4j.internal.raw.pmix_data;
import io.github.doca4j.internal.raw.pmix_h;
import io.github.doca4j.internal.raw.pmix_info;
import io.github.doca4j.internal.raw.pmix_proc;
import io.github.doca4j.internal.raw.pmix_value;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.OptionalInt;
import java.util.function.Function;

/** Converts between Java and the values of PMIx's store. */
final class PmixValues {
    /** How long a host may take to hand over a part. Nothing can interrupt that wait, so it must have an end. */
    private static final int FETCH_SECONDS = 30;

    private PmixValues() {}

    static void check(String what, int status) {
        if (status != 0) {
            throw new DocaException(what + " failed with " + describe(status) + ".");
        }
    }

    static String describe(int status) {
        return "PMIx's status " + pmix_h.PMIx_Error_string(status).getString(0) + " (" + status + ")";
    }

    /** {@return a list of one option, which is turned on} */
    static MemorySegment option(Arena arena, MemorySegment key) {
        MemorySegment option = pmix_info.allocate(arena);
        pmix_info.key(option).setString(0, key.getString(0));
        pmix_value.type(pmix_info.value(option), (short) pmix_h.PMIX_BOOL());
        pmix_data.flag(pmix_value.data(pmix_info.value(option)), true);
        return option;
    }

    private static MemorySegment fetchTimeout(Arena arena) {
        MemorySegment option = option(arena, pmix_h.PMIX_TIMEOUT());
        pmix_value.type(pmix_info.value(option), (short) pmix_h.PMIX_INT());
        pmix_data.integer(pmix_value.data(pmix_info.value(option)), FETCH_SECONDS);
        return option;
    }

    static void put(String key, byte[] bytes) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment value = pmix_value.allocate(arena);
            pmix_value.type(value, (short) pmix_h.PMIX_BYTE_OBJECT());
            MemorySegment object = pmix_data.bo(pmix_value.data(value));
            pmix_byte_object.bytes(object, arena.allocateFrom(JAVA_BYTE, bytes));
            pmix_byte_object.size(object, bytes.length);
            check("PMIx_Put", pmix_h.PMIx_Put((byte) pmix_h.PMIX_GLOBAL(), arena.allocateFrom(key), value));
        }
    }

    static int jobSize(String namespace) {
        String key = pmix_h.PMIX_JOB_SIZE().getString(0);
        return get(
                "Reading the job's size",
                namespace,
                pmix_h.PMIX_RANK_WILDCARD(),
                key,
                false,
                pmix_h.PMIX_UINT32(),
                pmix_data::uint32);
    }

    /**
     * {@return what the rank has put before the last fence}
     *
     * @param mayWait lets PMIx 5 fetch the part from the rank's host, which is in vain after a failed fence
     */
    static byte[] bytesOf(String namespace, int rank, String key, boolean mayWait) {
        String what =
                "Rank " + rank + " is missing from the exchange, so it has died or made a barrier: reading its part";
        return get(what, namespace, rank, key, mayWait, pmix_h.PMIX_BYTE_OBJECT(), data -> {
            MemorySegment object = pmix_data.bo(data);
            MemorySegment bytes = pmix_byte_object.bytes(object);
            try {
                return bytes.asSlice(0, pmix_byte_object.size(object)).toArray(JAVA_BYTE);
            } finally {
                pmix_h.free(bytes);
            }
        });
    }

    private static <T> T get(
            String what,
            String namespace,
            int rank,
            String key,
            boolean mayWait,
            int type,
            Function<MemorySegment, T> read) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment owner = pmix_proc.allocate(arena);
            pmix_proc.nspace(owner).setString(0, namespace);
            pmix_proc.rank(owner, rank);
            MemorySegment out = arena.allocateFrom(ADDRESS, NULL);
            MemorySegment patience = mayWait ? fetchTimeout(arena) : option(arena, pmix_h.PMIX_IMMEDIATE());
            check(what, pmix_h.PMIx_Get(owner, arena.allocateFrom(key), patience, 1, out));
            MemorySegment value = out.get(pmix_h.C_POINTER, 0);
            try {
                if (value.address() == 0 || pmix_value.type(value) != type) {
                    throw new DocaException("PMIx holds another type of value under " + key + ".");
                }
                return read.apply(pmix_value.data(value));
            } finally {
                pmix_h.free(value);
            }
        }
    }

    /** {@return the rank that an event's details name} */
    static OptionalInt affectedRank(MemorySegment details, long count) {
        String wanted = pmix_h.PMIX_EVENT_AFFECTED_PROC().getString(0);
        for (long i = 0; i < count; i++) {
            MemorySegment detail = details.asSlice(i * pmix_info.sizeof(), pmix_info.sizeof());
            MemorySegment value = pmix_info.value(detail);
            if (pmix_info.key(detail).getString(0).equals(wanted) && pmix_value.type(value) == pmix_h.PMIX_PROC()) {
                MemorySegment proc = pmix_data.proc(pmix_value.data(value));
                return proc.address() == 0 ? OptionalInt.empty() : OptionalInt.of(pmix_proc.rank(proc));
            }
        }
        return OptionalInt.empty();
    }
}
