package io.github.doca4j.internal.capture;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.testing.CaptureFile;
import io.github.doca4j.testing.CaptureFile.Frame;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** Random captures in every format, whole and damaged. */
class CaptureProperties {
    /** The map has the lengths at which the file is whole, each with how many frames it then holds. */
    private record Sample(List<Frame> frames, boolean nanoseconds, CaptureFile file, TreeMap<Integer, Integer> ends) {
        byte[] plain() {
            return file.bytes();
        }
    }

    private static Sample sample(Random random) {
        ByteOrder order = random.nextBoolean() ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
        boolean nanoseconds = random.nextBoolean();
        boolean isClassic = random.nextBoolean();
        CaptureFile file = isClassic ? CaptureFile.pcap(order, nanoseconds, 1) : CaptureFile.pcapng(order);
        TreeMap<Integer, Integer> ends = new TreeMap<>();
        ends.put(file.bytes().length, 0);
        for (int i = 0; !isClassic && i < 2; i++) {
            file.describeInterface(1, file.option(9, new byte[] {(byte) (nanoseconds ? 9 : 6)}));
            ends.put(file.bytes().length, 0);
        }
        List<Frame> frames = new ArrayList<>();
        for (int count = random.nextInt(12); frames.size() < count; ) {
            byte[] data = new byte[random.nextInt(random.nextInt(40) == 0 ? 70_000 : 80)];
            random.nextBytes(data);
            long stamp = random.nextLong(PcapWriter.MAX_STAMP);
            Frame frame = new Frame(nanoseconds ? stamp : stamp / 1000 * 1000, data);
            frames.add(frame);
            var _ = isClassic
                    ? file.record(frame, 0)
                    : file.packet(random.nextInt(2), nanoseconds ? stamp : stamp / 1000, data);
            ends.put(file.bytes().length, frames.size());
        }
        return new Sample(frames, nanoseconds, file, ends);
    }

    @Property(tries = 150, seed = "1", shrinking = ShrinkingMode.OFF)
    void everyFormatGivesItsFramesAndTheWriterKeepsThem(@ForAll long seed) throws IOException {
        Sample sample = sample(new Random(seed));
        assertThat(CaptureFile.read(sample.plain())).isEqualTo(sample.frames);
        assertThat(CaptureFile.read(CaptureFile.gzip(sample.plain()))).isEqualTo(sample.frames);

        ByteArrayOutputStream written = new ByteArrayOutputStream();
        PcapWriter writer = new PcapWriter(written, sample.nanoseconds);
        for (Frame frame : sample.frames) {
            writer.write(frame.stamp(), ByteBuffer.wrap(frame.bytes()), frame.bytes().length);
        }
        writer.flush();
        assertThat(CaptureFile.read(written.toByteArray())).isEqualTo(sample.frames);
    }

    @Property(tries = 300, seed = "2", shrinking = ShrinkingMode.OFF)
    void aCutFileGivesItsWholeFramesAndThenNamesTheNext(@ForAll long seed) {
        Random random = new Random(seed);
        Sample sample = sample(random);
        int length = random.nextInt(sample.ends.firstKey(), sample.plain().length + 1);
        int whole = sample.ends.floorEntry(length).getValue();
        List<Frame> frames = new ArrayList<>();
        String message = failureOf(frames, Arrays.copyOf(sample.plain(), length));
        assertThat(frames).isEqualTo(sample.frames.subList(0, whole));
        if (sample.ends.containsKey(length)) {
            assertThat(message).isEmpty();
        } else {
            assertThat(message).startsWith("test.pcap is cut off at frame " + (whole + 1) + ",");
        }
    }

    @Property(tries = 1500, seed = "3", shrinking = ShrinkingMode.OFF)
    void damageKeepsTheFramesBeforeItAndGivesNoOtherException(@ForAll long seed) {
        Random random = new Random(seed);
        Sample sample = sample(random);
        byte[] damaged = sample.plain();
        int first = random.nextInt(damaged.length);
        for (int i = random.nextInt(4), at = first; i >= 0 && at < damaged.length; i--, at += 1 + random.nextInt(8)) {
            damaged[at] = (byte) (random.nextBoolean() ? random.nextInt() : random.nextInt(3) - 1);
        }
        List<Frame> frames = new ArrayList<>();
        String message = failureOf(frames, damaged);
        int intact = first < sample.ends.firstKey()
                ? 0
                : sample.ends.floorEntry(first).getValue();
        assertThat(frames.subList(0, intact)).isEqualTo(sample.frames.subList(0, intact));
        assertThat(message)
                .matches("|Frame \\d+ of test.pcap has link type .*|test.pcap is (neither|compressed) .*"
                        + "|test.pcap is (cut off|damaged) (in its header|at frame " + (frames.size() + 1) + ")[,:].*");
    }

    @Property(tries = 200, seed = "4", shrinking = ShrinkingMode.OFF)
    void damageToACompressedFileNeverGivesOtherFramesUnnoticed(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        Sample sample = sample(random);
        byte[] packed = CaptureFile.gzip(sample.plain());
        int at = random.nextInt(packed.length);
        packed[at] ^= (byte) (1 << random.nextInt(8));
        List<Frame> frames = new ArrayList<>();
        String message = failureOf(frames, random.nextBoolean() ? packed : Arrays.copyOf(packed, at));
        if (message.isEmpty()) {
            assertThat(frames).isEqualTo(sample.frames);
        } else {
            assertThat(message).contains("test.pcap");
        }
    }

    private static String failureOf(List<Frame> frames, byte[] file) {
        try {
            CaptureFile.readInto(frames, file);
            return "";
        } catch (IOException refusal) {
            return refusal.getMessage();
        }
    }
}
