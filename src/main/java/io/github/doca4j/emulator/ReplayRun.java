package io.github.doca4j.emulator;

import io.github.doca4j.DocaException;
import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.capture.Capture;
import io.github.doca4j.internal.capture.CaptureReader;
import io.github.doca4j.internal.capture.PcapWriter;
import io.github.doca4j.packets.FrameBatch;
import io.github.doca4j.packets.PacketHandler;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** One pass of a capture over a wire. It feeds a chunk of frames and then collects what has come out, so nothing piles up. */
final class ReplayRun {
    /** What a frame may have beyond the MTU. */
    static final int HEADER_BYTES = 22;

    /** The length and the time that precede a frame in the wire's buffers. */
    private static final int PREFIX_BYTES = Integer.BYTES + Long.BYTES;

    /** A quarter of a handler's default room for the host, so that a chunk and the frames still in its queue both fit. */
    private static final int CHUNK_BYTES = 1 << 20;

    /** Two of a handler's batches, so that one arrives while it works on the other. More would slow the emulator's fences. */
    private static final int USUAL_DEPTH = 128;

    /** Longer than the watchdog, which gives the better message for a handler that never returns. */
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private static final Duration FAULT_DELAY = Duration.ofSeconds(5);

    private final Capture capture;
    private final Wire wire;
    private final PacketHandler handler;
    private final PcapWriter writer;
    private final @Nullable Consumer<byte[]> hostFrames;
    private final ByteBuffer chunk = ByteBuffer.allocateDirect(CHUNK_BYTES);
    private final FrameBatch batch = new FrameBatch();
    private long lastStamp;

    ReplayRun(
            Capture capture,
            Wire wire,
            PacketHandler handler,
            PcapWriter writer,
            @Nullable Consumer<byte[]> hostFrames) {
        this.capture = capture;
        this.wire = wire;
        this.handler = handler;
        this.writer = writer;
        this.hostFrames = hostFrames;
    }

    /** A handler may make any frame as long as the port allows, so a chunk is measured in frames of that length. */
    private static int framesPerChunk(Wire wire) {
        return CHUNK_BYTES / (wire.mtu() + HEADER_BYTES + PREFIX_BYTES);
    }

    static int depthFor(Wire wire) {
        return Math.min(USUAL_DEPTH, Integer.highestOneBit(framesPerChunk(wire)));
    }

    Replay.Counts run(LongConsumer progress) throws IOException {
        requireWideEnough();
        var _ = wire.takeSent();
        PacketHandler.Statistics before = handler.statistics();
        long receivedBefore = wire.received();
        long leftBefore = wire.leftToLinux();
        long droppedBefore = wire.dropped();
        int perChunk = framesPerChunk(wire);
        try (CaptureReader reader = capture.reader()) {
            for (long done = 0; done < capture.frames(); ) {
                int count = (int) Math.min(perChunk, capture.frames() - done);
                fillChunk(reader, count);
                feedChunk();
                collect();
                done += count;
                progress.accept(done);
            }
        }
        awaitHandled(before.received() + wire.received() - receivedBefore);
        PacketHandler.Statistics after = handler.statistics();
        if (after.noRoom() != before.noRoom()) {
            throw new DocaException(handler + " has lost " + (after.noRoom() - before.noRoom())
                    + " frames on their way to the host. Give it more hostBytes, or a smaller depth.");
        }
        return new Replay.Counts(
                capture, wire.leftToLinux() - leftBefore, wire.dropped() - droppedBefore, before, after);
    }

    private void requireWideEnough() throws IOException {
        if (capture.longest() > wire.mtu() + HEADER_BYTES) {
            throw new IOException(("Frame %s of %s has %s bytes, which a port with an MTU of %s would drop."
                            + " Call wire.mtu(%s) before the handler starts.")
                    .formatted(
                            capture.longestNumber(),
                            capture,
                            capture.longest(),
                            wire.mtu(),
                            capture.longest() - HEADER_BYTES));
        }
    }

    private void fillChunk(CaptureReader reader, int count) throws IOException {
        chunk.clear();
        for (int i = 0; i < count; i++) {
            int length = reader.next() ? capture.replayedLength(reader) : -1;
            if (length < 0 || length > capture.longest()) {
                throw new IOException(capture + " has changed during the replay. Replay it when nothing writes to it.");
            }
            // The wire uses 0 for no time, and a capture may start at 0.
            chunk.putInt(length).putLong(reader.stamp() + 1);
            reader.copyTo(chunk);
            for (int padding = reader.length(); padding < length; padding++) {
                chunk.put((byte) 0);
            }
        }
        chunk.flip();
    }

    private void feedChunk() {
        try {
            wire.feed(chunk, PATIENCE);
        } catch (DocaException stopped) {
            // The handler knows the cause, such as the line of a crash, but may learn of it a moment after the wire.
            Deadline deadline = Deadline.after(FAULT_DELAY);
            do {
                receiveFromHandler();
            } while (deadline.pause());
            throw stopped;
        }
    }

    private void awaitHandled(long target) throws IOException {
        Deadline deadline = Deadline.after(PATIENCE);
        for (long seen = -1, handled; (handled = handler.statistics().received()) < target; seen = handled) {
            collect();
            if (handled != seen) {
                deadline = Deadline.after(PATIENCE);
            } else if (!deadline.pause()) {
                throw new DocaTimeoutException(handler + " has not dealt with the last " + (target - handled)
                        + " frames after " + deadline + ". Does another rule on its port take some of them?");
            }
        }
        collect();
    }

    private void collect() throws IOException {
        receiveFromHandler();
        var _ = wire.takeLeftToLinux();
        while (wire.takeSent(chunk.clear()) > 0) {
            chunk.flip();
            while (chunk.hasRemaining()) {
                int length = chunk.getInt();
                long stamp = chunk.getLong();
                // A frame that Java has sent meanwhile has no time of its own.
                lastStamp = stamp == 0 ? lastStamp : stamp - 1;
                writer.write(lastStamp, chunk, length);
            }
        }
    }

    private void receiveFromHandler() {
        if (Thread.interrupted()) {
            throw Deadline.interrupted("the replay of " + capture);
        }
        while (handler.receive(batch, Duration.ZERO) > 0) {
            for (int i = 0; hostFrames != null && i < batch.size(); i++) {
                hostFrames.accept(batch.toArray(i));
            }
        }
    }
}
