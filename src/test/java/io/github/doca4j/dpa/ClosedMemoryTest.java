package io.github.doca4j.dpa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.DocaCallException;
import io.github.doca4j.DocaError;
import io.github.doca4j.Dpa;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.rdma.HostRdma;
import io.github.doca4j.rdma.RdmaMemory;
import io.github.doca4j.testing.DpaTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Memory after its resource has closed: the host cannot reach it, and no DPA thread finds it given to another. */
class ClosedMemoryTest extends DpaTest {
    private long blocks() {
        return emulator().liveObjects().getOrDefault("memory", 0L);
    }

    private static DpaThread runThread(Dpa dpa) {
        DpaThread thread = DpaThread.builder(dpa, "sleep_again").start();
        thread.newNotification();
        thread.run();
        return thread;
    }

    @Test
    void everyClosedSegmentRefusesAccessWhateverItsNeighboursDo() {
        Dpa dpa = start("work");
        HostRdma rdma = HostRdma.builder(doca.device(doca.devices().getLast())).start();
        for (int i = 0; i < 100; i++) {
            HostMemory.allocate(dpa, 64);
            HostMemory memory = HostMemory.allocate(dpa, 64);
            RdmaMemory registered = rdma.allocate(64);
            memory.close();
            registered.close();
            assertThatThrownBy(() -> memory.segment().fill((byte) 1)).isInstanceOf(IllegalStateException.class);
            assertThatThrownBy(() -> registered.segment().fill((byte) 1)).isInstanceOf(IllegalStateException.class);
        }
    }

    @Test
    void aBufferWhoseAddressIsOutIsFreedOnceTheThreadsOfItsTimeHaveStopped() {
        Dpa dpa = start("work");
        DeviceBuffer exposed = dpa.allocate(64);
        DeviceBuffer unexposed = dpa.allocate(64);
        var _ = exposed.address();
        DpaThread earlier = runThread(dpa);
        exposed.close();
        unexposed.close();
        DpaThread later = runThread(dpa);
        assertThat(earlier.isRunning()).isTrue();
        assertThat(blocks()).isOne();

        emulator().failCall("doca_dpa_mem_alloc", 1, DocaError.NO_MEMORY);
        assertRefused(DocaCallException.class, () -> dpa.allocate(64), "still hold 64 bytes", Internals.name(earlier));

        earlier.stop();
        assertThat(later.isRunning()).isTrue();
        assertThat(blocks()).isZero();
    }

    @Test
    void aBufferThatAStructNamedEarlierOutlastsOneRunOfAThread() {
        record Piece(DeviceBuffer number) {}
        emulator().watchdog(Duration.ofSeconds(1));
        Dpa dpa = start("work");
        DeviceBuffer replaced = dpa.allocate(64);
        DeviceStruct<Piece> struct = DeviceStruct.upload(dpa, "piece", new Piece(replaced));
        runThread(dpa);
        struct.write(new Piece(null));
        replaced.close();
        assertThat(blocks()).isEqualTo(2);
        eventually(() -> {
            dpa.allocate(1).close();
            return blocks() == 1;
        });
    }

    private static long mappings() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/maps")).size();
    }

    /** An allocation reads the list of mappings, so a list that grew with the allocations would make each one dearer. */
    @Test
    void theMappingsOfTheProcessDoNotGrowWithTheNumberOfAllocations() throws IOException {
        emulator();
        Dpa dpa = start("work");
        long before = mappings();
        for (int i = 0; i < 1500; i++) {
            HostMemory.allocate(dpa, 4096);
        }
        assertThat(mappings() - before).isLessThan(750);
    }
}
