package io.github.doca4j.cli;

import static io.github.doca4j.cli.Invocation.doca4j;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.doca4j.emulator.Emulator;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.CaptureFile;
import io.github.doca4j.testing.Child;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplayCommandIT {
    private static final Path SOURCE = Apps.source("replayed");

    /** A datagram from 192.0.2.1:1000 to 192.0.2.2:9000. */
    private static final byte[] DATAGRAM = HexFormat.of()
            .parseHex("0200000000020200000000010800" + "4500001e000000004011f6cbc0000201c0000202"
                    + "03e82328000a00006869");

    @TempDir
    Path directory;

    private Path capture;
    private Path output;

    @BeforeEach
    void writeCapture() throws IOException {
        assumeTrue(Emulator.isInUse());
        CaptureFile file = CaptureFile.pcapng(ByteOrder.BIG_ENDIAN);
        file.describeInterface(1, file.option(9, new byte[] {9}));
        for (int i = 1; i <= 6; i++) {
            file.packet(0, 1_700_000_000_000_000_000L + i, DATAGRAM);
        }
        capture = Files.write(directory.resolve("my capture.pcapng.gz"), CaptureFile.gzip(file.bytes()));
        output = directory.resolve("sent.pcap");
    }

    @Test
    void tcpdumpReadsWhatItWrites() {
        Child.assumeInstalled("tcpdump");
        Invocation replay = doca4j("replay", SOURCE, "every_third", capture, "--output", output)
                .succeed();
        assertThat(replay.output()).isEqualTo("6 frames: 2 sent, 4 dropped, 0 to the host, 0 too long, 0 too short");
        assertThat(replay.errors()).contains("Backend: emulator");
        // From its standard input, since tcpdump may give up the right to open the file.
        assertThat(Child.of("sh", "-c", "tcpdump -n -tt --nano -r - <\"$0\"", output)
                        .succeed()
                        .lines())
                .containsExactly(
                        "1700000000.000000003 IP 192.0.2.1.1000 > 192.0.2.2.9000: UDP, length 2",
                        "1700000000.000000006 IP 192.0.2.1.1000 > 192.0.2.2.9000: UDP, length 2");
    }

    @Test
    void mistakesGetAMessageAndWriteNothing() throws IOException {
        Path app = Apps.get("replayed").path();
        doca4j("replay", app, "pass", directory.resolve("absent"), "-o", output).fail(1, "absent", "no such file");
        doca4j("replay", app, "pass", directory, "-o", output).fail(1, "is a directory");
        doca4j("replay", app, "pass", SOURCE, "-o", output).fail(1, "neither pcap nor pcapng");
        doca4j("replay", app, "pass", capture, "-o", output.resolve("below")).fail(1, "Cannot write", "does not exist");
        assertThat(output).doesNotExist();

        Path source = Files.copy(SOURCE, directory.resolve("handler.c"));
        doca4j("replay", source, "pass", capture, "-o", source).fail(2, "the handler's own file");
        assertThat(source).hasSameBinaryContentAs(SOURCE);
    }

    @Test
    void aCaptureFromAPipeThatIsLargerThanTheHeapPasses() throws IOException {
        byte[] one = CaptureFile.pcap(List.of(new CaptureFile.Frame(0, new byte[1500])));
        int frames = 40_000;
        try (OutputStream file = new GZIPOutputStream(Files.newOutputStream(capture))) {
            file.write(one, 0, 24);
            for (int i = 0; i < frames; i++) {
                file.write(one, 24, one.length - 24);
            }
        }
        List<String> replay = Child.jvm("-Xmx24m", "-XX:MaxDirectMemorySize=16m")
                .with(Main.class.getName(), "replay", "--no-strict", SOURCE, "pass", "/dev/stdin", "-o", "/dev/stdout")
                .builder()
                .command();
        Child pipeline = Child.of("bash", "-o", "pipefail", "-c", "cat \"$0\" | \"$@\" | wc -c", capture)
                .with(replay.toArray());
        assertThat(pipeline.succeed().strip()).isEqualTo(String.valueOf(24 + frames * (one.length - 24)));
    }
}
