import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.github.doca4j.Doca;
import io.github.doca4j.dpa.Access;
import io.github.doca4j.emulator.Emulator;
import io.github.doca4j.emulator.GpuStandIn;
import io.github.doca4j.gpi.ChannelSettings;
import io.github.doca4j.gpi.DomainSettings;
import io.github.doca4j.gpi.Gpi;
import io.github.doca4j.gpi.GpiBind;
import io.github.doca4j.gpi.GpiChannel;
import io.github.doca4j.gpi.GpiDomain;
import io.github.doca4j.gpi.Gpu;
import io.github.doca4j.gpi.GpuHandle;
import io.github.doca4j.gpi.GpuMemory;
import java.lang.foreign.MemorySegment;
import java.time.Duration;

/** Sets GPI up with itself as the peer, and has the emulator's GPU stand-in copy eight bytes. */
public final class GpiLoopback {
    private GpiLoopback() {}

    public static void main(String[] arguments) {
        if (!Emulator.isInUse()) {
            System.out.println("This example needs the emulator's GPU stand-in.");
            return;
        }
        try (Doca doca = Doca.open()) {
            Gpu gpu = Gpu.open(doca);
            Gpi gpi = Gpi.builder(doca.dpaDevice())
                    .domains(1)
                    .gidIndex(0)
                    .errorMonitor(true)
                    .start();
            GpiDomain domain = gpi.newDomain(
                    DomainSettings.endpoints(1).binds(1).bindSize(4096).channels(1));
            GpuMemory memory = gpu.allocate(4096, GpuMemory.Placement.CPU_AND_GPU);
            GpiBind bind = domain.bind(memory, Access.REMOTE_READ, Access.REMOTE_WRITE);
            GpiChannel channel = domain.newChannel(gpu, ChannelSettings.entries(256));

            // With a real peer, these two descriptors are the peer's.
            bind.attachPeer(0, bind.export());
            channel.connect(0, channel.descriptor(0));
            GpuHandle handle = channel.takeGpuHandle();

            // cuLaunchKernel's kernelParams: the address of each argument's value.
            MemorySegment kernelParams = doca.allocate(ADDRESS, 2);
            kernelParams.setAtIndex(ADDRESS, 0, doca.allocateFrom(JAVA_LONG, handle.address()));
            kernelParams.setAtIndex(ADDRESS, 1, doca.allocateFrom(JAVA_LONG, bind.id()));

            memory.segment().set(JAVA_LONG, 0, 42);
            GpuStandIn kernel = GpuStandIn.of(handle, Duration.ofSeconds(10));
            kernel.put(new GpuStandIn.Transfer(0, bind, 0, bind, 64, 8));
            kernel.flush();
            System.out.println(memory.segment().get(JAVA_LONG, 64));
        }
    }
}
