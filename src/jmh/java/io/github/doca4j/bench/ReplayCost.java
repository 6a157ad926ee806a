package io.github.doca4j.bench;

import static io.github.doca4j.bench.Context.require;

import io.github.doca4j.DpaApp;
import io.github.doca4j.emulator.Emulator;
import io.github.doca4j.emulator.Replay;
import io.github.doca4j.internal.base.Directories;
import io.github.doca4j.internal.capture.PcapWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/** A replay of a million small frames into a file, beside tcpdump copying the same capture. It prints as Probes does. */
final class ReplayCost {
    private static final int FRAMES = 1_000_000;
    private static final int FRAME_BYTES = 64;

    private interface Copy {
        void run(Path capture, Path output) throws IOException, InterruptedException;
    }

    private ReplayCost() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path directory = Files.createTempDirectory(Built.file(""), "replay");
        try (Emulator emulator = Emulator.open()) {
            DpaApp app = DpaApp.load(Built.file("libbench_packets.so"));
            Path capture = write(directory.resolve("in.pcap"), FRAMES);
            Path empty = write(directory.resolve("empty.pcap"), 0);
            Copy replay = (from, to) -> Replay.of(from).output(to).run(emulator, app, "reflect");
            Copy tcpdump = ReplayCost::tcpdump;
            // The JIT's work is a part of starting up, and so is whatever a capture with no frames takes.
            var _ = millis(replay, capture);
            System.out.println("replay.millis " + (millis(replay, capture) - millis(replay, empty)));
            System.out.println("replay.tcpdumpMillis " + (millis(tcpdump, capture) - millis(tcpdump, empty)));
        } finally {
            Directories.delete(directory.toFile());
        }
    }

    private static Path write(Path file, int frames) throws IOException {
        try (OutputStream stream = Files.newOutputStream(file)) {
            PcapWriter writer = new PcapWriter(stream, false);
            ByteBuffer frame = ByteBuffer.allocate(FRAME_BYTES).putShort(12, (short) 0x88b5);
            for (int i = 0; i < frames; i++) {
                writer.write(1000L * i, frame.clear().putInt(14, i), FRAME_BYTES);
            }
            writer.flush();
        }
        return file;
    }

    private static double millis(Copy copy, Path capture) throws IOException, InterruptedException {
        Path output = capture.resolveSibling("out.pcap");
        long start = System.nanoTime();
        copy.run(capture, output);
        double millis = (System.nanoTime() - start) / 1e6;
        require(Files.size(output) == Files.size(capture), "a copy of the capture");
        Files.delete(output);
        return millis;
    }

    /** It gets open files, since tcpdump may give up the right to open them. */
    private static void tcpdump(Path capture, Path output) throws IOException, InterruptedException {
        ProcessBuilder copy = new ProcessBuilder("tcpdump", "-r", "-", "-w", "-")
                .redirectInput(capture.toFile())
                .redirectOutput(output.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        require(copy.start().waitFor() == 0, "tcpdump");
    }
}
