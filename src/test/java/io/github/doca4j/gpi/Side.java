package io.github.doca4j.gpi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.github.doca4j.Doca;
import io.github.doca4j.dpa.Access;
import io.github.doca4j.emulator.GpuStandIn;
import io.github.doca4j.testing.Meeting;
import java.lang.foreign.MemorySegment;

/** One peer of a GPI test, with one bind. */
record Side(Gpi gpi, GpiDomain domain, Gpu gpu, MemorySegment memory, GpiBind bind) {
    static final int BYTES = 64 * 1024;

    static Side start(Doca doca, int channels, int gidIndex) {
        Gpu gpu = Gpu.open(doca);
        Gpi gpi = Gpi.builder(doca.dpaDevice())
                .domains(1)
                .port(1)
                .gidIndex(gidIndex)
                .errorMonitor(true)
                .start();
        GpiDomain domain = gpi.newDomain(DomainSettings.endpoints(2)
                .binds(4)
                .bindSize(BYTES)
                .channels(channels)
                .relaxedOrdering(true));
        GpuMemory memory = gpu.allocate(BYTES, GpuMemory.Placement.GPU_AND_CPU);
        return new Side(
                gpi,
                domain,
                gpu,
                memory.segment().fill((byte) 0),
                domain.bind(memory, Access.REMOTE_READ, Access.REMOTE_WRITE));
    }

    GpiChannel newChannel(int entries) {
        return domain.newChannel(
                gpu, ChannelSettings.entries(entries).counters(1).signals(1));
    }

    GpuStandIn.Transfer transfer(long offset, long remoteOffset, int size) {
        return new GpuStandIn.Transfer(0, bind, offset, bind, remoteOffset, size);
    }

    byte[] fill(long seed) {
        byte[] bytes = Meeting.pattern(seed, BYTES);
        memory.copyFrom(MemorySegment.ofArray(bytes));
        return bytes;
    }

    byte[] bytes() {
        return memory.toArray(JAVA_BYTE);
    }
}
