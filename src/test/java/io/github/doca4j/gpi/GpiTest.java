package io.github.doca4j.gpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.doca4j.CloseException;
import io.github.doca4j.Doca;
import io.github.doca4j.DocaCallException;
import io.github.doca4j.DocaError;
import io.github.doca4j.DocaException;
import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.emulator.GpuStandIn;
import io.github.doca4j.emulator.NativeCall;
import io.github.doca4j.emulator.Profile;
import io.github.doca4j.internal.gpi.GpiCalls;
import io.github.doca4j.rdma.MemoryDescriptor;
import io.github.doca4j.testing.DpaTest;
import io.github.doca4j.testing.Meeting;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.logging.log4j.Level;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** These need the GPU stand-in, so they run on the emulator only. */
class GpiTest extends DpaTest {
    private Side near;
    private Side far;

    @BeforeEach
    void needsTheStandIn() {
        emulator();
    }

    private void startSides(int channels, int farGid) {
        near = Side.start(doca, channels, 0);
        far = Side.start(doca, channels, farGid);
        near.bind().attachPeer(0, far.bind().export());
    }

    private GpiChannel connect(int entries) {
        GpiChannel channel = near.newChannel(entries);
        GpiChannel other = far.newChannel(entries);
        channel.connect(0, other.descriptor(0));
        other.connect(0, channel.descriptor(0));
        return channel;
    }

    @Test
    void sixtyFourChannelsEachCarryTheirThousandEntries() {
        startSides(64, 0);
        byte[] data = near.fill(1);
        List<GpuStandIn> kernels = Stream.generate(
                        () -> GpuStandIn.of(connect(1024).takeGpuHandle(), Duration.ofMinutes(1)))
                .limit(64)
                .toList();
        for (int i = 0; i < Side.BYTES; i++) {
            kernels.get(i / 1024).put(near.transfer(i, i, 1), 0);
        }
        kernels.forEach(GpuStandIn::flush);
        assertThat(kernels).extracting(kernel -> kernel.counter(0)).containsOnly(1024L);
        assertThat(far.bytes()).isEqualTo(data);
    }

    @ParameterizedTest
    @EnumSource(GpuMemory.Placement.class)
    void memoryCanBeCopiedWhereverItLies(GpuMemory.Placement placement) {
        byte[] data = new byte[(2 << 20) + 5];
        new Random(1).nextBytes(data);
        GpuMemory memory = Gpu.open(doca).allocate(data.length + 3, placement);
        memory.write(3, MemorySegment.ofArray(data));
        memory.write(memory.byteSize(), MemorySegment.ofArray(new byte[0]));
        // The emulated GPU's memory is the host's, so the test can look at it behind the copies' back.
        MemorySegment onGpu = MemorySegment.ofAddress(memory.address()).reinterpret(memory.byteSize());
        assertThat(onGpu.asSlice(3).mismatch(MemorySegment.ofArray(data))).isEqualTo(-1);
        MemorySegment back = doca.allocate(data.length - 1);
        memory.read(4, back);
        assertThat(back.mismatch(onGpu.asSlice(4))).isEqualTo(-1);

        assertRefused(IndexOutOfBoundsException.class, () -> memory.write(5, back), "do not fit");
        assertRefused(IndexOutOfBoundsException.class, () -> memory.read(-1, back), "do not fit");
        assertRefused(IllegalArgumentException.class, () -> memory.read(0, back.asReadOnly()), "read-only");
        memory.close();
        assertRefused(IllegalStateException.class, () -> memory.read(0, back), "closed");
    }

    @Test
    void itIsNotUsableWithoutADevice() {
        assertThat(GpiCompatibility.check().problems()).isEmpty();
        emulator().profile(Profile.BLUEFIELD_2);
        assertThat(GpiCompatibility.check().isUsable()).isFalse();
        assertThat(GpiCompatibility.check().problems())
                .singleElement()
                .asString()
                .contains("No device has a DPA");
    }

    static final class Remote {
        public static void main(String[] arguments) {
            Meeting meeting = Meeting.of(arguments);
            try (Doca doca = Doca.open()) {
                Side side = Side.start(doca, 1, 0);
                GpuStandIn kernel = GpuStandIn.of(join(side, meeting).takeGpuHandle(), Duration.ofMinutes(1));
                kernel.awaitSignal(0, 3);
                meeting.publish("received", side.bytes());
                side.fill(5);
                kernel.signal(0, 0, 1);
                meeting.await(0, "the end");
            }
        }

        static GpiChannel join(Side side, Meeting meeting) {
            GpiChannel channel = side.newChannel(4);
            side.bind()
                    .attachPeer(
                            0,
                            MemoryDescriptor.fromBytes(
                                    meeting.swap("memory", side.bind().export().toBytes())));
            channel.connect(
                    0,
                    EndpointDescriptor.fromBytes(
                            meeting.swap("endpoint", channel.descriptor(0).toBytes())));
            meeting.barrier("connected", 2);
            return channel;
        }
    }

    @Test
    void twoJvmsWriteAndReadUntilOneIsKilled(@TempDir Path directory) throws Exception {
        Process other = Meeting.start(directory, 1, Remote.class);
        try {
            Meeting meeting = new Meeting(directory, 0);
            near = Side.start(doca, 1, 0);
            GpiChannel channel = Remote.join(near, meeting);
            GpuStandIn kernel = GpuStandIn.of(channel.takeGpuHandle(), SOON);
            byte[] written = near.fill(4);
            // More than the queue holds.
            for (int offset = 0; offset < Side.BYTES; offset += 1024) {
                kernel.put(near.transfer(offset, offset, 1024));
            }
            kernel.signal(0, 0, 3);
            assertThat(meeting.await(1, "received")).isEqualTo(written);
            kernel.awaitSignal(0, 1);
            kernel.get(near.transfer(0, 0, Side.BYTES), 0);
            kernel.awaitCounter(0, 1);
            assertThat(near.bytes()).isEqualTo(Meeting.pattern(5, Side.BYTES));
            assertThat(channel.hasFailed()).isFalse();

            other.destroyForcibly().waitFor();
            written = near.fill(6);
            kernel.get(near.transfer(0, 0, 8));
            assertRefused(DocaCallException.class, kernel::flush, "peer is alive");
            assertThat(channel.hasFailed()).isTrue();
            assertThat(near.bytes()).isEqualTo(written);
        } finally {
            other.destroyForcibly();
        }
    }

    @Test
    void mismatchedGidsConnectAndCarryNothing() {
        startSides(1, 1);
        near.fill(1);
        GpuStandIn kernel = GpuStandIn.of(connect(2).takeGpuHandle(), BRIEFLY);
        kernel.put(near.transfer(0, 0, 8));
        assertRefused(DocaTimeoutException.class, kernel::flush, "GID");
        kernel.put(near.transfer(0, 0, 8));
        assertRefused(DocaTimeoutException.class, () -> kernel.put(near.transfer(0, 0, 8)), "room in its queue");
        assertThat(far.bytes()).containsOnly(0);
    }

    @Test
    void badRequestsAreRefusedAndChangeNothing() {
        startSides(2, 0);
        byte[] data = near.fill(1);
        GpiChannel channel = connect(4);
        GpuStandIn kernel = GpuStandIn.of(channel.takeGpuHandle(), SOON);
        assertRefused(
                DocaCallException.class,
                () -> kernel.put(near.transfer(0, Side.BYTES - 4, 8)),
                "outside the remote bind");
        assertRefused(
                DocaCallException.class, () -> kernel.get(near.transfer(Side.BYTES, 0, 1)), "outside the local bind");
        assertRefused(IndexOutOfBoundsException.class, () -> channel.descriptor(2), "0 to 1");
        assertRefused(
                IndexOutOfBoundsException.class,
                () -> near.bind().attachPeer(-1, far.bind().export()),
                "0 to 1");
        assertRefused(IllegalStateException.class, () -> channel.connect(0, channel.descriptor(0)), "already");
        byte[] corrupt = far.newChannel(4).descriptor(1).toRaw();
        corrupt[corrupt.length / 2] ^= 1;
        assertRefused(
                DocaCallException.class, () -> channel.connect(1, EndpointDescriptor.fromRaw(corrupt)), "corrupt");
        kernel.flush();
        assertThat(far.bytes()).containsOnly(0);
        assertThat(near.bytes()).isEqualTo(data);
    }

    @ParameterizedTest
    @ValueSource(strings = {"channel", "domain", "instance", "stop", "gpu"})
    void theHandleIsGivenOnceAndDiesWithWhatItIsOf(String ending) {
        startSides(1, 0);
        GpiChannel channel = connect(4);
        GpuHandle handle = channel.takeGpuHandle();
        assertRefused(IllegalStateException.class, channel::takeGpuHandle, "given out");
        assertThat(handle.toString()).matches("GpuHandle\\[GpiChannel#\\d+]");
        switch (ending) {
            case "channel" -> channel.close();
            case "domain" -> near.domain().close();
            case "instance" -> near.gpi().close();
            case "gpu" -> near.gpu().close();
            default -> near.gpi().stop();
        }
        assertRefused(
                IllegalStateException.class, () -> GpuStandIn.of(handle, SOON).flush(), "stale");
    }

    @Test
    void aFailedCreateQuotesTheSettings() {
        near = Side.start(doca, 1, 0);
        assertRefused(
                DocaCallException.class,
                () -> near.newChannel(0),
                "doca_gpi_channel_create",
                "sq_wqe_num=0",
                "num_signals=1");
        assertRefused(
                DocaCallException.class,
                () -> near.gpi().newDomain(DomainSettings.endpoints(3).binds(7)),
                "num_ep=3, num_binds=7");
        assertRefused(IllegalArgumentException.class, () -> ChannelSettings.entries(-1), "negative");
        assertRefused(DocaException.class, () -> Gpu.open(doca, "0000:00:00.0"), "0000:00:00.0", "nvidia-smi");
    }

    @Test
    void allOfGpiIsCalledAndTornDownInThePublishedOrder(@TempDir Path directory) {
        emulator().startTrace();
        Gpi gpi = Gpi.builder(doca.dpaDevice())
                .dpaLogLevel(Level.DEBUG)
                .dpaLogFile(directory.resolve("log"))
                .start();
        gpi.stop();
        assertRefused(IllegalStateException.class, () -> gpi.newDomain(DomainSettings.endpoints(1)), "stopped");
        gpi.restart();
        assertThat(gpi.isRunning()).isTrue();
        gpi.close();
        startSides(2, 0);
        GpiChannel channel = connect(4);
        channel.takeGpuHandle();
        assertThat(channel.hasFailed()).isFalse();
        near.domain()
                .newChannel(
                        near.gpu(),
                        channel.settings()
                                .lowLatency(true)
                                .pendingCreditsWritebackShift(2)
                                .receiveRepostMask(3));
        near.domain().bind(doca.allocate(64));
        near.domain().bind(near.gpu().allocate(1, GpuMemory.Placement.GPU));
        int before = emulator().trace().size();
        near.gpi().close();

        assertThat(emulator().trace().stream().map(NativeCall::function))
                .containsAll(GpiCalls.functions())
                .contains("doca_gpu_gpi_export_channel");
        assertThat(emulator().trace().stream()
                        .skip(before)
                        .map(NativeCall::function)
                        .filter(name -> name.matches("doca_gpi_(\\w+_mmap|stop|(channel_|domain_)?destroy)")))
                .containsExactly(
                        "doca_gpi_channel_destroy",
                        "doca_gpi_channel_destroy",
                        "doca_gpi_domain_detach_mmap",
                        "doca_gpi_domain_detach_mmap",
                        "doca_gpi_domain_detach_mmap",
                        "doca_gpi_domain_destroy",
                        "doca_gpi_stop",
                        "doca_gpi_destroy");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "doca_gpi_channel_destroy",
                "doca_gpi_domain_detach_mmap",
                "doca_gpi_domain_destroy",
                "doca_gpi_stop",
                "doca_gpi_destroy",
                "doca_gpu_mem_free",
                "doca_gpu_destroy"
            })
    void aFailedDestroyIsReportedAndASecondCloseEndsAll(String function) {
        startSides(1, 0);
        connect(4);
        emulator().failCall(function, 1, DocaError.DRIVER);
        assertRefused(CloseException.class, doca::close, function);
        doca.close();
        assertThat(emulator().liveObjects()).isEmpty();
    }

    @Test
    void memoryIsOutOfReachOnceItIsFreed() {
        near = Side.start(doca, 1, 0);
        assertRefused(
                IllegalStateException.class, near.gpu().allocate(8, GpuMemory.Placement.GPU)::segment, "GPU_AND_CPU");
        near.gpu().close();
        assertThat(near.bind().isOpen()).isFalse();
        assertThatThrownBy(near::bytes).isInstanceOf(IllegalStateException.class);
    }
}
