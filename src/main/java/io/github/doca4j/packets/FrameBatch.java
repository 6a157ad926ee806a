package io.github.doca4j.packets;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * Room for the frames of one {@link PacketHandler#receive}, which replaces those of the call before. A batch is on the
 * Java heap, needs no closing, and is for one thread at a time.
 */
public final class FrameBatch {
    private static final int BYTES = 256 << 10;
    private static final int MOST_FRAMES = 4096;

    private final MemorySegment bytes = MemorySegment.ofArray(new byte[BYTES]);
    private final MemorySegment view = bytes.asReadOnly();

    /** Where each frame starts, and after the last one where the next would. */
    private final int[] starts = new int[MOST_FRAMES + 1];

    private int size;

    /** Makes an empty batch, which has room for 4,096 frames or 256 KiB. */
    public FrameBatch() {}

    /** {@return how many frames the batch holds} */
    public int size() {
        return size;
    }

    /** {@return the memory of all frames, for reading them without allocating} The segment is always the same. */
    public MemorySegment memory() {
        return view;
    }

    /** {@return where a frame starts in the {@link #memory}} Frames are not aligned. */
    public long offset(int index) {
        return starts[Objects.checkIndex(index, size)];
    }

    /** {@return a frame's size in bytes} */
    public long length(int index) {
        return starts[Objects.checkIndex(index, size) + 1] - offset(index);
    }

    /** {@return a copy of a frame} */
    public byte[] toArray(int index) {
        return view.asSlice(offset(index), length(index)).toArray(JAVA_BYTE);
    }

    void clear() {
        size = 0;
    }

    /** {@return false if there is no room for the frame} */
    boolean add(MemorySegment source, long offset, int length) {
        int start = starts[size];
        if (size == MOST_FRAMES || length > BYTES - start) {
            return false;
        }
        MemorySegment.copy(source, offset, bytes, start, length);
        starts[++size] = start + length;
        return true;
    }

    @Override
    public String toString() {
        return "FrameBatch[" + size + " frames, " + starts[size] + " bytes]";
    }
}
