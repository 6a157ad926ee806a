package io.github.doca4j.packets;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.github.doca4j.dpa.HostMemory;
import io.github.doca4j.internal.call.Codec;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/**
 * The host memory of one thread of a packet handler, as {@code doca4j_packet.h} lays it out. The lock of its
 * {@link HandlerWork} guards it.
 */
final class HandlerMemory {
    private static final VarHandle WORD = JAVA_LONG.varHandle().withInvokeExactBehavior();
    private static final long LINE = HostMemory.WINDOW_ALIGNMENT;
    private static final long PAGE = 4096;
    private static final long CONTROL_BYTES = 3 * LINE;

    /** The words of {@code struct doca4j_packet_orders}, in their order. */
    private enum Order {
        OWN_FRAMES,
        HOST_TAKEN,
        COPIES,
        COPY_OFFSET,
        COPY_BYTES,
        COPY_IS_WRITE,
        OPENINGS,
        IS_CLOSING
    }

    /** The words of {@code struct doca4j_packet_report}, in their order. */
    enum Report {
        SENT,
        DROPPED,
        TO_HOST,
        NO_ROOM,
        TOO_LONG,
        TOO_SHORT,
        HANDLED,
        CYCLES,
        OWN_FRAMES,
        HOST_GIVEN,
        COPIES,
        OPENINGS,
        STOPS,
        FAILURE,
        HAS_ENDED,
        IS_AWAKE
    }

    /** The receive buffers come last, so that a handler which runs past the end of a frame reaches nothing else. */
    record Layout(int depth, int capacity, int hostBytes, long stateBytes) {
        int stride() {
            return (int) roundUp(capacity, LINE);
        }

        long stateArea() {
            return CONTROL_BYTES;
        }

        long hostArea() {
            return stateArea() + roundUp(stateBytes, LINE);
        }

        long ownLengthsArea() {
            return hostArea() + hostBytes + LINE + stride();
        }

        long ownFramesArea() {
            return ownLengthsArea() + roundUp((long) depth * Integer.BYTES, LINE);
        }

        long buffersArea() {
            return ownFramesArea() + (long) depth * stride();
        }

        /** Registering pins whole pages, so the handler takes them for itself. */
        long byteSize() {
            return roundUp(buffersArea() + (long) depth * stride(), PAGE);
        }
    }

    private final Layout layout;
    private MemorySegment memory;

    HandlerMemory(MemorySegment memory, Layout layout) {
        this.memory = memory;
        this.layout = layout;
    }

    private static long roundUp(long bytes, long unit) {
        return Math.ceilDiv(bytes, unit) * unit;
    }

    @SuppressWarnings("EnumOrdinal") // The constants are in the order of the struct.
    long get(Report word) {
        return (long) WORD.getAcquire(memory, LINE + (long) word.ordinal() * Long.BYTES);
    }

    @SuppressWarnings("EnumOrdinal") // The constants are in the order of the struct.
    private static long offsetOf(Order word) {
        return (long) word.ordinal() * Long.BYTES;
    }

    private long get(Order word) {
        return memory.get(JAVA_LONG, offsetOf(word));
    }

    private void set(Order word, long value) {
        WORD.setRelease(memory, offsetOf(word), value);
    }

    /** {@return a number that grows whenever the thread carries out an order} */
    long ordersDone() {
        return get(Report.OWN_FRAMES) + get(Report.COPIES) + get(Report.OPENINGS);
    }

    boolean hasOpenOrders() {
        return get(Order.IS_CLOSING) != 0
                ? get(Report.HAS_ENDED) == 0
                : ordersDone() != get(Order.OWN_FRAMES) + get(Order.COPIES) + get(Order.OPENINGS);
    }

    /** {@return whether an error has stopped the receive queue, and nobody has recovered the queue since} */
    boolean needsRecovery() {
        return get(Report.STOPS) > 0 && get(Report.STOPS) == get(Order.OPENINGS);
    }

    /** Has the thread post all its buffers to a receive queue that is ready and empty. */
    void orderOpening() {
        set(Order.OPENINGS, get(Order.OPENINGS) + 1);
    }

    /** Has the thread finish all frames and orders so far, and then end. */
    void orderClose() {
        set(Order.IS_CLOSING, 1);
    }

    long framesOffered() {
        return get(Order.OWN_FRAMES);
    }

    long framesUnsent() {
        return framesOffered() - get(Report.OWN_FRAMES);
    }

    boolean hasRoomToSend() {
        return framesUnsent() < layout.depth;
    }

    /** The NIC sends the frame from where this puts it. */
    void orderSend(MemorySegment frame) {
        long number = framesOffered();
        long slot = number & (layout.depth - 1);
        MemorySegment.copy(frame, 0, memory, layout.ownFramesArea() + slot * layout.stride(), frame.byteSize());
        memory.set(JAVA_INT, layout.ownLengthsArea() + slot * Integer.BYTES, (int) frame.byteSize());
        set(Order.OWN_FRAMES, number + 1);
    }

    boolean hasFramesForHost() {
        return get(Report.HOST_GIVEN) != get(Order.HOST_TAKEN);
    }

    /** Moves frames from the host area to the batch, as far as they fit. */
    void takeFrames(FrameBatch batch) {
        long given = get(Report.HOST_GIVEN);
        long taken = get(Order.HOST_TAKEN);
        long area = layout.hostArea();
        while (taken < given) {
            long entry = area + (taken & (layout.hostBytes - 1));
            int length = (int) memory.get(JAVA_LONG, entry);
            if (!batch.add(memory, entry + Long.BYTES, length)) {
                break;
            }
            taken += Long.BYTES + roundUp(length, Long.BYTES);
        }
        set(Order.HOST_TAKEN, taken);
    }

    boolean isCopying() {
        return get(Report.COPIES) != get(Order.COPIES);
    }

    /** {@return the bytes that the thread copies to or from its local storage} */
    MemorySegment stateArea(long bytes) {
        return memory.asSlice(layout.stateArea(), bytes);
    }

    void orderCopy(long offset, long bytes, boolean isWrite) {
        set(Order.COPY_OFFSET, offset);
        set(Order.COPY_BYTES, bytes);
        set(Order.COPY_IS_WRITE, isWrite ? 1 : 0);
        set(Order.COPIES, get(Order.COPIES) + 1);
    }

    /** Moves the counts and any unread results to the Java heap, so that they outlast the host memory. */
    void keepResults(boolean hasStateReader) {
        long bytes = hasFramesForHost() ? layout.ownLengthsArea() : hasStateReader ? layout.hostArea() : CONTROL_BYTES;
        memory = Codec.zeros(bytes).copyFrom(memory.asSlice(0, bytes));
    }
}
