package io.github.doca4j.emulator;

import static io.github.doca4j.internal.raw.doca4j_emu_h.DOCA4J_EMU_WIRE_DEAD;
import static io.github.doca4j.internal.raw.doca4j_emu_h.DOCA4J_EMU_WIRE_DROPPED;
import static io.github.doca4j.internal.raw.doca4j_emu_h.DOCA4J_EMU_WIRE_HAS_ADDRESS;
import static io.github.doca4j.internal.raw.doca4j_emu_h.DOCA4J_EMU_WIRE_HEADER;
import static io.github.doca4j.internal.raw.doca4j_emu_h.DOCA4J_EMU_WIRE_KEEPS_FRAMES;
import static io.github.doca4j.internal.raw.doca4j_emu_h.DOCA4J_EMU_WIRE_LINUX;
import static io.github.doca4j.internal.raw.doca4j_emu_h.DOCA4J_EMU_WIRE_MTU;
import static io.github.doca4j.internal.raw.doca4j_emu_h.DOCA4J_EMU_WIRE_NOT_KEPT;
import static io.github.doca4j.internal.raw.doca4j_emu_h.DOCA4J_EMU_WIRE_RECEIVED;
import static io.github.doca4j.internal.raw.doca4j_emu_h.DOCA4J_EMU_WIRE_SENT;
import static io.github.doca4j.internal.raw.doca4j_emu_h.DOCA4J_EMU_WIRE_SENT_AND_WAITING;
import static io.github.doca4j.internal.raw.doca4j_emu_h.doca4j_emu_wire_get;
import static io.github.doca4j.internal.raw.doca4j_emu_h.doca4j_emu_wire_put;
import static io.github.doca4j.internal.raw.doca4j_emu_h.doca4j_emu_wire_set;
import static io.github.doca4j.internal.raw.doca4j_emu_h.doca4j_emu_wire_take;

import io.github.doca4j.DocaException;
import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.work.Wait;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * The cable of an emulated port. It is memory, and touches no interface of the machine. Each frame that is put on it
 * is {@linkplain #received received} by a queue, {@linkplain #leftToLinux left to Linux} or {@linkplain #dropped
 * dropped}. A frame starts at its destination MAC, has no checksum at its end, and is not padded.
 *
 * <p>The methods that take a {@link ByteBuffer} move many frames with no allocation for each. The buffer is direct and
 * big-endian, and has an {@code int} length, a {@code long} stamp and the bytes for each frame. A frame that is sent
 * from the buffer in which it arrived keeps its stamp, and any other has the stamp 0.
 *
 * {@snippet :
 * Wire wire = emulator.wire(device);
 * wire.feed(request, Duration.ofSeconds(5));
 * byte[] reply = wire.awaitSent(1, Duration.ofSeconds(5)).getFirst();
 * }
 */
public final class Wire {
    private static final int HEADER = DOCA4J_EMU_WIRE_HEADER();
    private static final int SMALLEST_MTU = 68;
    private static final int LARGEST_MTU = 65_535;
    /** It holds the longest frame of the largest MTU. */
    private static final int BATCH_BYTES = 128 << 10;

    private static final int DO_NOT_WAIT = -1;
    /** A native wait cannot be interrupted, so a long one is made of short ones. */
    private static final int NATIVE_WAIT_MILLIS = 20;

    private final Emulator emulator;
    private final String name;
    private final MemorySegment nativeName;

    Wire(Emulator emulator, String name) {
        this.emulator = emulator;
        this.name = name;
        nativeName = Arena.ofAuto().allocateFrom(name);
    }

    /** Makes a frame arrive now. As on a device, it is dropped if its queue has no posted buffer. */
    public Wire put(byte[] frame) {
        try (Arena arena = Arena.ofConfined()) {
            return put(withHeader(frame, arena));
        }
    }

    /** Makes the buffer's remaining frames arrive as one burst, and drops those that find no posted buffer. */
    public Wire put(ByteBuffer frames) {
        offer(frames, DO_NOT_WAIT);
        return this;
    }

    /**
     * Makes a frame arrive once its queue has a posted buffer.
     *
     * @throws DocaTimeoutException if the queue gets none in time
     */
    public Wire feed(byte[] frame, Duration timeout) {
        try (Arena arena = Arena.ofConfined()) {
            return feed(withHeader(frame, arena), timeout);
        }
    }

    /**
     * Makes the buffer's remaining frames arrive in order, each once its queue has a posted buffer.
     *
     * @throws DocaTimeoutException if one frame waits for the whole timeout; the buffer's position is then at that frame
     * @throws DocaException at once if the frame's queue is of a context that has had a fault
     */
    public Wire feed(ByteBuffer frames, Duration timeout) {
        long nanos = Deadline.nanosOf(timeout);
        int waitMillis = (int) Math.min(NATIVE_WAIT_MILLIS, TimeUnit.NANOSECONDS.toMillis(nanos));
        Wait.Goal someArrive = (_, _) -> offer(frames, waitMillis) > 0 ? Wait.Look.DONE : Wait.Look.STILL;
        while (frames.hasRemaining()) {
            if (!Wait.until(someArrive, nanos, "a posted buffer")) {
                throw new DocaTimeoutException(
                        "%s waited %s for a posted buffer. The frame's queue has none, or has stopped at an error."
                                .formatted(this, timeout));
            }
        }
        return this;
    }

    private static ByteBuffer withHeader(byte[] frame, Arena arena) {
        return arena.allocate((long) HEADER + frame.length)
                .asByteBuffer()
                .putInt(frame.length)
                .putLong(0)
                .put(frame)
                .flip();
    }

    private int offer(ByteBuffer frames, int waitMillis) {
        long result = doca4j_emu_wire_put(openName(), remainder(frames), frames.remaining(), waitMillis);
        if (result == DOCA4J_EMU_WIRE_DEAD()) {
            throw new DocaException(this + " cannot deliver a frame, because its queue's context has had a fault.");
        }
        int taken = (int) checked(result);
        frames.position(frames.position() + taken);
        int left = frames.remaining();
        if (left > 0 && (left < HEADER || Integer.toUnsignedLong(frames.getInt(frames.position())) > left - HEADER)) {
            throw new IllegalArgumentException("The frame at position " + frames.position()
                    + " is cut off. Each is an int length, a long stamp and then that many bytes.");
        }
        return taken;
    }

    private static MemorySegment remainder(ByteBuffer frames) {
        if (!frames.isDirect() || !frames.order().equals(ByteOrder.BIG_ENDIAN)) {
            throw new IllegalArgumentException("Frames need a big-endian buffer from ByteBuffer.allocateDirect.");
        }
        return MemorySegment.ofBuffer(frames);
    }

    /** {@return the frames that queues have sent since the last take, in order} */
    public List<byte[]> takeSent() {
        return takeAll(DOCA4J_EMU_WIRE_SENT());
    }

    /** Moves as many whole sent frames into the buffer as fit, and returns the number of bytes. */
    public int takeSent(ByteBuffer into) {
        return take(DOCA4J_EMU_WIRE_SENT(), into);
    }

    /**
     * Waits until at least the given number of sent frames are there, and takes all of them.
     *
     * @throws DocaTimeoutException if fewer are sent in time, which then stay on the wire
     */
    public List<byte[]> awaitSent(int count, Duration timeout) {
        Wait.Goal enough =
                (_, _) -> get(DOCA4J_EMU_WIRE_SENT_AND_WAITING()) >= count ? Wait.Look.DONE : Wait.Look.STILL;
        if (!Wait.until(enough, Deadline.nanosOf(timeout), "sent frames")) {
            throw new DocaTimeoutException("%s got %d of %d sent frames in %s."
                    .formatted(this, get(DOCA4J_EMU_WIRE_SENT_AND_WAITING()), count, timeout));
        }
        return takeSent();
    }

    /** {@return the frames that no rule has taken from Linux since the last take, in order} */
    public List<byte[]> takeLeftToLinux() {
        return takeAll(DOCA4J_EMU_WIRE_LINUX());
    }

    private List<byte[]> takeAll(int which) {
        List<byte[]> frames = new ArrayList<>();
        try (Arena arena = Arena.ofConfined()) {
            ByteBuffer batch = arena.allocate(BATCH_BYTES).asByteBuffer();
            while (take(which, batch.clear()) > 0) {
                for (batch.flip(); batch.hasRemaining(); ) {
                    byte[] frame = new byte[batch.getInt(batch.position())];
                    batch.position(batch.position() + HEADER).get(frame);
                    frames.add(frame);
                }
            }
        }
        return frames;
    }

    private int take(int which, ByteBuffer into) {
        if (into.isReadOnly()) {
            throw new IllegalArgumentException("Frames cannot be taken into a read-only buffer.");
        }
        long missing = get(DOCA4J_EMU_WIRE_NOT_KEPT());
        if (missing > 0) {
            throw new IllegalStateException(
                    "%s had no room for %d frames, since 256 MiB were waiting. Take them sooner, or call keepFrames(false)."
                            .formatted(this, missing));
        }
        int taken = (int) checked(doca4j_emu_wire_take(openName(), which, remainder(into), into.remaining()));
        into.position(into.position() + taken);
        return taken;
    }

    /** {@return how many frames have reached a queue}, including any that were too long for their buffer */
    public long received() {
        return get(DOCA4J_EMU_WIRE_RECEIVED());
    }

    /** {@return how many frames queues have sent} */
    public long sent() {
        return get(DOCA4J_EMU_WIRE_SENT());
    }

    /** {@return how many frames no rule has taken from Linux} */
    public long leftToLinux() {
        return get(DOCA4J_EMU_WIRE_LINUX());
    }

    /** {@return how many frames found no posted buffer, met a rule that drops, or had a length that the port refuses} */
    public long dropped() {
        return get(DOCA4J_EMU_WIRE_DROPPED());
    }

    /** {@return the port's MTU}, which is 1,500 unless it was set */
    public int mtu() {
        return (int) get(DOCA4J_EMU_WIRE_MTU());
    }

    /** Sets the MTU. The port carries frames from 14 bytes to 22 more than the MTU, for the header and two VLAN tags. */
    public Wire mtu(int bytes) {
        if (bytes < SMALLEST_MTU || bytes > LARGEST_MTU) {
            throw new IllegalArgumentException("An MTU is 68 to 65,535 bytes, not " + bytes + ".");
        }
        return set(DOCA4J_EMU_WIRE_MTU(), bytes);
    }

    /** Chooses whether DOCA reports an IPv4 address for the port. At first it does not. */
    public Wire hasAddress(boolean hasAddress) {
        return set(DOCA4J_EMU_WIRE_HAS_ADDRESS(), hasAddress ? 1 : 0);
    }

    /** Chooses whether frames that are sent or left to Linux are kept for a take, as they are at first, or only counted. */
    public Wire keepFrames(boolean keeps) {
        return set(DOCA4J_EMU_WIRE_KEEPS_FRAMES(), keeps ? 1 : 0);
    }

    private long get(int what) {
        return checked(doca4j_emu_wire_get(openName(), what));
    }

    private Wire set(int what, long value) {
        checked(doca4j_emu_wire_set(openName(), what, value));
        return this;
    }

    private MemorySegment openName() {
        emulator.requireOpen();
        return nativeName;
    }

    private long checked(long result) {
        if (result < 0) {
            throw new IllegalStateException("The emulator's profile has no interface " + name + ".");
        }
        return result;
    }

    @Override
    public String toString() {
        return "Wire[" + name + "]";
    }
}
