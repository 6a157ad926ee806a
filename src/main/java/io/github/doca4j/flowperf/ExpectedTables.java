package io.github.doca4j.flowperf;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.Dpa;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** What one worker's tables should hold, worked out on the host without looking at the device. */
final class ExpectedTables {
    private static final List<String> FIELDS = List.of("value", "disabled_at", "enabled_at");
    static final int WORDS_PER_ENTRY = 3;
    private static final int VALUE = 0;
    private static final int DISABLED_AT = 1;
    private static final int ENABLED_AT = 2;
    private static final int WORDS_PER_READ = 1 << 16;

    private final Workload workload;
    private final long seed;
    private final long[] entries;
    private final long[] resources;
    private long replayed;

    ExpectedTables(Workload workload, long seed) {
        this.workload = workload;
        this.seed = seed;
        int count = workload.entriesPerWorker();
        entries = new long[count * WORDS_PER_ENTRY];
        resources = new long[workload.pipelinePolicy() == Workload.PipelinePolicy.RESOURCES ? count : 0];
        // In reverse, so that a request which skips the indirection shows.
        for (int entry = 0; entry < resources.length; entry++) {
            entries[entry * WORDS_PER_ENTRY + VALUE] = count - 1L - entry;
        }
    }

    DeviceBuffer uploadEntries(Dpa dpa) {
        return dpa.upload(entries);
    }

    @Nullable
    DeviceBuffer uploadResources(Dpa dpa) {
        return resources.length == 0 ? null : dpa.upload(resources);
    }

    /** Applies the plan's requests up to that count. Each writes its own number, from 1, so no two look alike. */
    void replayTo(long count) {
        boolean updates = workload.operation() == Workload.Operation.UPDATE;
        int burstSize = workload.burstSize();
        while (replayed < count) {
            long burst = replayed / burstSize;
            int entry = entryAt(updates ? replayed : burst / 2 * burstSize + replayed % burstSize);
            int first = entry * WORDS_PER_ENTRY;
            replayed++;
            if (!updates) {
                entries[first + (burst % 2 == 0 ? DISABLED_AT : ENABLED_AT)] = replayed;
            } else if (resources.length > 0) {
                resources[(int) entries[first + VALUE]] = replayed;
            } else {
                entries[first + VALUE] = replayed;
            }
        }
    }

    private int entryAt(long visit) {
        long position = workload.workPolicy() == Workload.WorkPolicy.RANDOM ? scramble(seed + visit) : visit;
        return (int) Long.remainderUnsigned(position, workload.entriesPerWorker());
    }

    /** The finalizer of SplitMix64, as in path_selection.h. */
    private static long scramble(long bits) {
        long once = (bits ^ (bits >>> 30)) * 0xbf58476d1ce4e5b9L;
        long twice = (once ^ (once >>> 27)) * 0x94d049bb133111ebL;
        return twice ^ (twice >>> 31);
    }

    /** {@return the first word on the device that is not as expected, described} */
    Optional<String> firstDifference(DeviceBuffer actualEntries, @Nullable DeviceBuffer actualResources) {
        return compare(entries, actualEntries, this::nameEntryWord)
                .or(() -> actualResources == null
                        ? Optional.empty()
                        : compare(resources, actualResources, word -> "resource " + word));
    }

    private String nameEntryWord(int word) {
        int entry = word / WORDS_PER_ENTRY;
        return "%s of entry %s in table %s"
                .formatted(
                        FIELDS.get(word % WORDS_PER_ENTRY), entry % workload.tableSize(), entry / workload.tableSize());
    }

    private static Optional<String> compare(long[] expected, DeviceBuffer actual, IntFunction<String> name) {
        for (int start = 0; start < expected.length; start += WORDS_PER_READ) {
            int length = Math.min(WORDS_PER_READ, expected.length - start);
            long[] read = actual.read((long) start * Long.BYTES, new long[length]);
            int at = Arrays.mismatch(read, 0, length, expected, start, start + length);
            if (at >= 0) {
                return Optional.of(
                        "%s is %s and should be %s".formatted(name.apply(start + at), read[at], expected[start + at]));
            }
        }
        return Optional.empty();
    }
}
