package io.github.doca4j;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.gpi.EndpointDescriptor;
import io.github.doca4j.rdma.ConnectionDescriptor;
import io.github.doca4j.rdma.EventDescriptor;
import io.github.doca4j.rdma.MemoryDescriptor;
import io.github.doca4j.testing.DpaTest;
import io.github.doca4j.testing.Meeting;
import io.github.doca4j.verbs.QueuePairDescriptor;
import io.github.doca4j.verbs.RegionDescriptor;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class DescriptorTest {
    private static final byte[] SECRET = "secret".getBytes(UTF_8);

    @Test
    void versionOneKeepsItsBytes() {
        byte[] stored = HexFormat.of().parseHex("44344a44014d00000006736563726574d6788c39");
        assertThat(MemoryDescriptor.fromBytes(stored).toRaw()).isEqualTo(SECRET);
        assertThat(MemoryDescriptor.fromRaw(SECRET).toBytes()).isEqualTo(stored);
        byte[] gid = Meeting.pattern(1, 16);
        assertThat(Stream.of(
                                ConnectionDescriptor.fromRaw(SECRET),
                                EventDescriptor.fromRaw(SECRET),
                                EndpointDescriptor.fromRaw(SECRET),
                                QueuePairDescriptor.of(1, gid),
                                RegionDescriptor.of(1, 2, 3))
                        .map(descriptor -> (char) descriptor.toBytes()[5]))
                .containsExactly('C', 'E', 'G', 'Q', 'R');
        assertThat(RegionDescriptor.of(1, 2, 3).toRaw())
                .asHexString()
                .isEqualTo("0000000000000001000000000000000200000003");
        assertThat(QueuePairDescriptor.of(0x010203, gid).toRaw())
                .startsWith(0, 1, 2, 3)
                .endsWith(gid);
    }

    @Property(tries = 50, seed = "1")
    void itComesBackWholeAndAnyCutOrFlipIsRefused(@ForAll @Size(min = 1, max = 80) byte[] raw) {
        byte[] bytes = ConnectionDescriptor.fromRaw(raw).toBytes();
        assertThat(ConnectionDescriptor.fromBytes(bytes)).isEqualTo(ConnectionDescriptor.fromRaw(raw));
        for (int i = 0; i < bytes.length; i++) {
            byte[] flipped = bytes.clone();
            flipped[i] ^= (byte) (1 << i % 8);
            for (byte[] damaged : List.of(flipped, Arrays.copyOf(bytes, i))) {
                DpaTest.assertRefused(
                        IllegalArgumentException.class,
                        () -> ConnectionDescriptor.fromBytes(damaged),
                        "no valid connection descriptor");
            }
        }
    }

    @Test
    void otherInputIsRefusedByName() {
        DpaTest.assertRefused(IllegalArgumentException.class, () -> MemoryDescriptor.fromRaw(new byte[0]), "empty");
        DpaTest.assertRefused(
                IllegalArgumentException.class, () -> MemoryDescriptor.fromRaw(new byte[65537]), "64 KiB");
        DpaTest.assertRefused(
                IllegalArgumentException.class, () -> MemoryDescriptor.fromBytes(new byte[65537]), "64 KiB");
        DpaTest.assertRefused(
                IllegalArgumentException.class, () -> MemoryDescriptor.fromBytes(new byte[40]), "fromRaw");
        DpaTest.assertRefused(
                IllegalArgumentException.class,
                () -> EventDescriptor.fromBytes(MemoryDescriptor.fromRaw(SECRET).toBytes()),
                "another kind");
        DpaTest.assertRefused(IllegalArgumentException.class, () -> RegionDescriptor.fromRaw(SECRET), "20 bytes");
    }

    @Test
    void itShowsNoContents() {
        assertThat(MemoryDescriptor.fromRaw(SECRET))
                .hasToString("MemoryDescriptor[6 bytes]")
                .hasSameHashCodeAs(MemoryDescriptor.fromRaw(new byte[6]));
    }
}
