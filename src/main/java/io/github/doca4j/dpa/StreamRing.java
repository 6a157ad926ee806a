package io.github.doca4j.dpa;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.jspecify.annotations.Nullable;

/**
 * The host memory of a stream, as {@code doca4j_stream.h} lays it out. Requests are numbered from 0, and each has the
 * slot of its number, for itself and for its reply, until its owner has taken or dropped that reply.
 *
 * <p>One thread at a time may {@link #put}. Any may take or drop the replies to its own requests, so none has to reach
 * another's segments.
 */
final class StreamRing {
    private static final VarHandle WORD = JAVA_LONG.varHandle().withInvokeExactBehavior();
    private static final long LINE = HostMemory.WINDOW_ALIGNMENT;
    private static final long PAGE = 4096;
    private static final long SUBMITTED = 0;
    private static final long IS_CLOSING = 8;
    private static final long ANSWERED = LINE;
    private static final long IS_AWAKE = LINE + 8;
    private static final long CYCLES = LINE + 16;
    private static final long REQUESTS = 2 * LINE;

    record Layout(int capacity, long requestBytes, long replyBytes) {
        long replies() {
            return REQUESTS + roundUp(capacity * requestBytes, LINE);
        }

        /** Registering pins whole pages, so the ring takes them for itself. */
        long byteSize() {
            return roundUp(replies() + capacity * replyBytes, PAGE);
        }

        private static long roundUp(long bytes, long unit) {
            return Math.ceilDiv(bytes, unit) * unit;
        }
    }

    /** What the thread has done so far. The cycles stay 0 in a ring of version 1. */
    record Progress(long answered, long cycles, boolean isFinal) {}

    private final MemorySegment memory;
    private final int capacity;
    private final long requestBytes;
    private final long replyBytes;
    private final long replies;

    /** At the first slot of each run that its owner is done with, the length of that run. Elsewhere 0. */
    private final AtomicIntegerArray releasedRuns;

    /** All requests before this one have given up their slots. For the thread that puts. */
    private long released;

    private volatile long submitted;

    /** Guarded by this. */
    private @Nullable Progress last;

    StreamRing(MemorySegment memory, Layout layout) {
        this.memory = memory;
        capacity = layout.capacity;
        requestBytes = layout.requestBytes;
        replyBytes = layout.replyBytes;
        replies = layout.replies();
        releasedRuns = new AtomicIntegerArray(capacity);
    }

    int capacity() {
        return capacity;
    }

    /** {@return the number that the next request gets} */
    long submitted() {
        return submitted;
    }

    long answered() {
        return (long) WORD.getAcquire(memory, ANSWERED);
    }

    boolean isAwake() {
        return (long) WORD.getAcquire(memory, IS_AWAKE) != 0;
    }

    synchronized Progress progress() {
        return last != null ? last : readProgress(false);
    }

    /** Keeps the progress so far for good, once no more replies will be taken or before the memory is freed. */
    synchronized void freeze() {
        if (last == null) {
            last = readProgress(true);
        }
    }

    private Progress readProgress(boolean isFinal) {
        return new Progress(answered(), (long) WORD.getAcquire(memory, CYCLES), isFinal);
    }

    /** Has the thread end its run after the batch that it is in. */
    void announceClose() {
        WORD.setVolatile(memory, IS_CLOSING, 1L);
    }

    /** Submits the source's requests from an index on, as far as there is room, and returns how many that was. */
    int put(MemorySegment source, long index, long most) {
        long first = submitted;
        int count = (int) Math.min(most, capacity - (first - reclaim()));
        if (count > 0) {
            int slot = slot(first);
            int toEnd = Math.min(count, capacity - slot);
            MemorySegment.copy(
                    source, index * requestBytes, memory, REQUESTS + slot * requestBytes, toEnd * requestBytes);
            if (toEnd < count) {
                MemorySegment.copy(
                        source, (index + toEnd) * requestBytes, memory, REQUESTS, (count - toEnd) * requestBytes);
            }
            WORD.setRelease(memory, SUBMITTED, first + count);
            submitted = first + count;
        }
        return count;
    }

    private long reclaim() {
        for (int run; (run = releasedRuns.getAcquire(slot(released))) != 0; released += run) {
            releasedRuns.setPlain(slot(released), 0);
        }
        return released;
    }

    /** Moves the replies from a request's on to an index of the target, as far as they have come, and returns how many. */
    int take(long first, long most, MemorySegment target, long index) {
        int count = answeredFrom(first, most);
        if (count > 0) {
            int slot = slot(first);
            int toEnd = Math.min(count, capacity - slot);
            MemorySegment.copy(memory, replies + slot * replyBytes, target, index * replyBytes, toEnd * replyBytes);
            if (toEnd < count) {
                MemorySegment.copy(memory, replies, target, (index + toEnd) * replyBytes, (count - toEnd) * replyBytes);
            }
            releasedRuns.setRelease(slot, count);
        }
        return count;
    }

    /** Gives up the slots of requests from one on, as far as they have been answered, and returns how many. */
    int drop(long first, long most) {
        int count = answeredFrom(first, most);
        if (count > 0) {
            releasedRuns.setRelease(slot(first), count);
        }
        return count;
    }

    private int answeredFrom(long first, long most) {
        return (int) Math.clamp(answered() - first, 0, most);
    }

    private int slot(long request) {
        return (int) request & (capacity - 1);
    }
}
