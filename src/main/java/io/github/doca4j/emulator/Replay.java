package io.github.doca4j.emulator;

import static java.util.Objects.requireNonNull;

import io.github.doca4j.Device;
import io.github.doca4j.Doca;
import io.github.doca4j.DpaApp;
import io.github.doca4j.internal.capture.Capture;
import io.github.doca4j.internal.capture.OutputFile;
import io.github.doca4j.internal.capture.PcapWriter;
import io.github.doca4j.packets.EthernetPort;
import io.github.doca4j.packets.PacketHandler;
import io.github.doca4j.packets.Traffic;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Passes the frames of a capture through a packet handler on the emulator: all of them, in order, and as fast as the handler
 * takes them. The capture is pcap or pcapng, perhaps compressed with gzip, and may be of any size. For one thread.
 *
 * {@snippet :
 * Replay.Counts counts = Replay.of(Path.of("dns.pcap")).output(Path.of("sent.pcap")).run(emulator, app, "reflect");
 * }
 */
public final class Replay {
    private static final long PROGRESS_NANOS = Duration.ofSeconds(2).toNanos();

    /** The most that a handler can have, so that any state fits. */
    private static final long LOCAL_STORAGE_BYTES = 16 << 20;

    private final Path file;
    private @Nullable Path output;
    private @Nullable Consumer<byte[]> hostFrames;
    private Consumer<String> progress = _ -> {};
    private boolean padsTruncated;
    private long reportedAt;

    private Replay(Path file) {
        this.file = file;
    }

    /** {@return a replay of the file, which has not run yet} */
    public static Replay of(Path capture) {
        return new Replay(requireNonNull(capture, "capture"));
    }

    /**
     * Writes the frames that are sent as pcap, each with the time of the frame that it was made from. A file of that name is
     * replaced only when the replay has succeeded.
     */
    public Replay output(Path pcap) {
        output = requireNonNull(pcap, "pcap");
        return this;
    }

    /** Fills frames that the capture's snap length has cut short with zeros. Otherwise such a capture is refused. */
    public Replay padTruncated() {
        padsTruncated = true;
        return this;
    }

    /** Has the replay's thread pass on each frame with the verdict {@code DOCA4J_TO_HOST}. Otherwise they are only counted. */
    public Replay onHostFrame(Consumer<byte[]> listener) {
        hostFrames = requireNonNull(listener, "listener");
        return this;
    }

    /** Has a long run tell how far it is, in a line every two seconds. */
    public Replay onProgress(Consumer<String> listener) {
        progress = requireNonNull(listener, "listener");
        return this;
    }

    /**
     * Starts the app's handler on one thread, with zeros as its local storage, gives it every frame, and closes it. The
     * port's MTU is raised meanwhile, if the capture needs that.
     *
     * @throws IOException naming the cause and the frame, if the capture is cut off, damaged or not of Ethernet
     */
    public Counts run(Emulator emulator, DpaApp app, String handler) throws IOException {
        try (Doca doca = Doca.open()) {
            Device device = doca.dpaDevice();
            Wire wire = emulator.wire(device);
            return withFiles((capture, writer) -> {
                int usualMtu = wire.mtu();
                wire.mtu(Math.max(usualMtu, capture.longest() - ReplayRun.HEADER_BYTES));
                try (EthernetPort port = EthernetPort.open(device, app)) {
                    PacketHandler started = PacketHandler.builder(
                                    port, handler, Traffic.everything().evenIfLinuxUsesThePort())
                            .depth(ReplayRun.depthFor(wire))
                            .localStorage(LOCAL_STORAGE_BYTES)
                            .start();
                    return pass(capture, wire, started, writer);
                } finally {
                    wire.mtu(usualMtu);
                }
            });
        }
    }

    /**
     * Puts the frames on the wire of a handler that is running, with its own state and steering, and returns when it has dealt
     * with them. Nothing else may use the wire or receive from the handler meanwhile, and frames that the wire has collected
     * before are discarded. Several threads keep the order within each flow.
     *
     * @throws IOException as the other method does, or if a frame is longer than the wire's MTU allows
     */
    public Counts run(Wire wire, PacketHandler handler) throws IOException {
        return withFiles((capture, writer) -> pass(capture, wire, handler, writer));
    }

    private interface Body {
        Counts run(Capture capture, PcapWriter writer) throws IOException;
    }

    private Counts withFiles(Body body) throws IOException {
        if (output != null && Files.exists(output) && Files.exists(file) && Files.isSameFile(output, file)) {
            throw new IOException("The output " + output + " is the capture itself. Name another file.");
        }
        reportedAt = System.nanoTime();
        try (OutputFile sent = output == null ? null : OutputFile.create(output);
                Capture capture = Capture.survey(
                        file, padsTruncated, read -> report(() -> "read " + grouped(read) + " frames"))) {
            PcapWriter writer =
                    new PcapWriter(sent == null ? OutputStream.nullOutputStream() : sent, capture.hasNanoseconds());
            Counts counts = body.run(capture, writer);
            writer.flush();
            if (sent != null) {
                sent.commit();
            }
            return counts;
        }
    }

    private Counts pass(Capture capture, Wire wire, PacketHandler handler, PcapWriter writer) throws IOException {
        return new ReplayRun(capture, wire, handler, writer, hostFrames)
                .run(done ->
                        report(() -> "replayed " + grouped(done) + " of " + grouped(capture.frames()) + " frames"));
    }

    private static String grouped(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    private void report(Supplier<String> state) {
        if (System.nanoTime() - reportedAt >= PROGRESS_NANOS) {
            progress.accept("Progress: " + state.get());
            reportedAt = System.nanoTime();
        }
    }

    /** What has become of a capture's frames. Each is in exactly one of the six counts after {@link #frames}. */
    public static final class Counts {
        private final long frames;
        private final long padded;
        private final long leftToLinux;
        private final long runts;
        private final PacketHandler.Statistics before;
        private final PacketHandler.Statistics after;

        /** The runts are the frames that were too short for the port to pass them on. */
        Counts(
                Capture capture,
                long leftToLinux,
                long runts,
                PacketHandler.Statistics before,
                PacketHandler.Statistics after) {
            frames = capture.frames();
            padded = capture.truncatedFrames();
            this.leftToLinux = leftToLinux;
            this.runts = runts;
            this.before = before;
            this.after = after;
        }

        /** {@return how many the capture has} */
        public long frames() {
            return frames;
        }

        /** {@return those that the handler has sent, which the output holds} */
        public long sent() {
            return after.sent() - before.sent();
        }

        /** {@return those that the handler has dropped} */
        public long dropped() {
            return after.dropped() - before.dropped();
        }

        /** {@return those that the handler has given to the host} */
        public long toHost() {
            return after.toHost() - before.toHost();
        }

        /** {@return those that the handler has made longer than its capacity} */
        public long tooLong() {
            return after.tooLong() - before.tooLong();
        }

        /** {@return those that were shorter than an Ethernet header, in the capture or after the handler} */
        public long tooShort() {
            return runts + after.tooShort() - before.tooShort();
        }

        /** {@return those that the handler's steering has not taken} */
        public long leftToLinux() {
            return leftToLinux;
        }

        @Override
        public String toString() {
            return "%s %s: %s sent, %s dropped, %s to the host, %s too long, %s too short"
                            .formatted(
                                    frames,
                                    frames == 1 ? "frame" : "frames",
                                    sent(),
                                    dropped(),
                                    toHost(),
                                    tooLong(),
                                    tooShort())
                    + (leftToLinux == 0 ? "" : ", " + leftToLinux + " left to Linux")
                    + (padded == 0 ? "" : "; " + padded + " padded with zeros");
        }
    }
}
