package io.github.doca4j.internal.capture;

import static io.github.doca4j.testing.CaptureFile.gzip;
import static io.github.doca4j.testing.CaptureFile.read;
import static io.github.doca4j.testing.DpaTest.assertRefused;
import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.testing.CaptureFile;
import io.github.doca4j.testing.CaptureFile.Frame;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class CaptureReaderTest {
    private static final byte[] DATA = HexFormat.of().parseHex("0102030405060708090a0b0c88b5ff");
    private static final byte[] WITH_CHECK_SEQUENCE = Arrays.copyOf(DATA, DATA.length + 4);
    private static final Frame FRAME = new Frame(1_700_000_000_123_456_000L, DATA);

    private static void assertUnreadable(byte[] file, String... texts) {
        assertRefused(IOException.class, () -> read(file), texts);
    }

    @Test
    void eachInterfaceHasItsOwnClockAndEachSectionItsOwnInterfaces() throws IOException {
        CaptureFile file = CaptureFile.pcapng(LITTLE_ENDIAN);
        file.describeInterface(1)
                .describeInterface(113)
                .describeInterface(1, file.option(2, "eth0x".getBytes(UTF_8)), file.option(9, new byte[] {9}))
                .describeInterface(1, file.option(9, new byte[] {(byte) (0x80 + 20)}))
                .describeInterface(
                        1, file.option(9, new byte[] {12}), file.option(14, file.bytes(8, it -> it.putLong(7))))
                .packet(0, 5, DATA)
                .block(0xbad, new byte[3 * Window.CAPACITY])
                .packet(2, 5, DATA, file.option(1, "a comment".getBytes(UTF_8)))
                .packet(3, 3 << 19, DATA)
                .packet(4, 5000, DATA)
                .section(BIG_ENDIAN)
                .describeInterface(1, file.option(9, new byte[] {3}))
                .packet(0, 5, DATA)
                .block(3, file.bytes(4, it -> it.putInt(DATA.length)), DATA)
                .block(
                        2,
                        file.bytes(
                                20,
                                it -> it.putInt(9)
                                        .putInt(0)
                                        .putInt(6)
                                        .putInt(15)
                                        .putInt(15)),
                        DATA);
        assertThat(read(file.bytes()))
                .allMatch(frame -> frame.hex().equals(FRAME.hex()))
                .extracting(Frame::stamp)
                .containsExactly(5000L, 5L, 1_500_000_000L, 7_000_000_005L, 5_000_000L, 5_000_000L, 6_000_000L);
    }

    @Test
    void aCheckSequenceThatTheFileDeclaresIsNoPartOfTheFrame() throws IOException {
        CaptureFile classic = CaptureFile.pcap(BIG_ENDIAN, false, 2 << 28 | 1 << 26 | 1);
        assertThat(read(classic.record(new Frame(0, WITH_CHECK_SEQUENCE), 0).bytes()))
                .containsExactly(new Frame(0, DATA));

        CaptureFile file = CaptureFile.pcapng(LITTLE_ENDIAN);
        file.describeInterface(1, file.option(13, new byte[] {4}))
                .describeInterface(1, file.option(13, new byte[] {32}))
                .describeInterface(1)
                .packet(0, 0, WITH_CHECK_SEQUENCE)
                .packet(1, 0, WITH_CHECK_SEQUENCE)
                .packet(2, 0, WITH_CHECK_SEQUENCE, file.option(2, file.bytes(4, it -> it.putInt(4 << 5))));
        assertThat(read(file.bytes())).hasSize(3).containsOnly(new Frame(0, DATA));
    }

    @Test
    void gzipMembersThatWereAppendedAreOneFile() throws IOException {
        byte[] plain = CaptureFile.pcap(List.of(FRAME, FRAME));
        byte[] first = gzip(Arrays.copyOf(plain, 30));
        byte[] second = gzip(Arrays.copyOfRange(plain, 30, plain.length));
        assertThat(read(ByteBuffer.allocate(first.length + second.length)
                        .put(first)
                        .put(second)
                        .array()))
                .containsExactly(FRAME, FRAME);
    }

    @Test
    void aCutOffFileNamesTheFrameAndHowToKeepTheRest() throws IOException {
        byte[] whole = CaptureFile.pcap(List.of(FRAME, FRAME, FRAME));
        assertUnreadable(Arrays.copyOf(whole, whole.length - 1), "test.pcap is cut off at frame 3", "-c 2");
        assertUnreadable(Arrays.copyOf(whole, 10), "cut off in its header");
        assertUnreadable(Arrays.copyOf(gzip(whole), 5), "cut off in its header");
        assertThat(read(Arrays.copyOf(whole, 24))).isEmpty();
    }

    @Test
    void anotherLinkTypeNamesTheFirstFrameThatHasIt() {
        assertUnreadable(
                CaptureFile.pcap(LITTLE_ENDIAN, false, 276).record(FRAME, 0).bytes(),
                "Frame 1 of test.pcap has link type 276",
                "tcpdump -i any");
        CaptureFile mixed = CaptureFile.pcapng(BIG_ENDIAN).describeInterface(1).describeInterface(101);
        assertUnreadable(mixed.packet(0, 0, DATA).packet(1, 0, DATA).bytes(), "Frame 2", "101 (raw IP)");
    }

    @Test
    void whatIsNoCaptureSaysWhatItIs() throws IOException {
        assertUnreadable(new byte[0], "is empty");
        assertUnreadable("12:00:00.000 IP a > b: UDP".getBytes(UTF_8), "neither pcap nor pcapng");
        assertUnreadable(gzip(new byte[] {1}), "neither pcap nor pcapng");
        assertUnreadable(HexFormat.of().parseHex("28b52ffd0000"), "compressed with zstd");
    }

    @Test
    void damageIsNamedWithItsFrame() {
        byte[] huge = CaptureFile.pcap(List.of(FRAME, FRAME));
        huge[24 + 16 + DATA.length + 11] = 0x7f;
        assertUnreadable(huge, "damaged at frame 2", "claims to hold");
        assertUnreadable(
                CaptureFile.pcapng(BIG_ENDIAN).packet(0, 0, DATA).bytes(), "damaged at frame 1", "interface 0");
        assertUnreadable(
                CaptureFile.pcapng(BIG_ENDIAN)
                        .describeInterface(1)
                        .packet(0, -1, DATA)
                        .bytes(),
                "centuries");
    }
}
