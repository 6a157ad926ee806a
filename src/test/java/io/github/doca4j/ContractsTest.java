package io.github.doca4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.doca4j.comch.MessageSender;
import io.github.doca4j.dpa.DpaThread;
import io.github.doca4j.dpa.DpaThreadGroup;
import io.github.doca4j.dpa.HostMemory;
import io.github.doca4j.gpi.ChannelSettings;
import io.github.doca4j.gpi.DomainSettings;
import io.github.doca4j.gpi.Gpi;
import io.github.doca4j.gpi.GpiDomain;
import io.github.doca4j.gpi.Gpu;
import io.github.doca4j.gpi.GpuMemory;
import io.github.doca4j.testing.DpaTest;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Promises of the manual and the Javadoc, in the corners where two features meet. */
class ContractsTest extends DpaTest {
    interface Echo {
        long echo(long value);
    }

    private Dpa dpa;

    @BeforeEach
    void startContext() {
        dpa = CoreApp.start(doca);
    }

    private static DpaThread inAGroup(DpaThread.Builder member) {
        return DpaThreadGroup.start(List.of(member)).threads().getFirst();
    }

    @Test
    void aGroupTakesNoPlaceInAMembersEventChannel() {
        assumeTrue(dpa.device().info().maxEventChannels() > 0, "needs event channels");
        DpaThread member = inAGroup(DpaThread.builder(dpa, "handler").eventChannel(1));
        member.newCompletion(2);
        assertRefused(IllegalStateException.class, () -> member.newCompletion(2), "serves 1");
    }

    @Test
    void aGroupIsNoTrigger() {
        assertRefused(
                IllegalStateException.class, inAGroup(DpaThread.builder(dpa, "handler"))::run, "Nothing can trigger");
    }

    @Test
    void aStoppedThreadTakesNoSender() {
        DpaThread thread = DpaThread.builder(dpa, "handler").start();
        thread.stop();
        assertRefused(IllegalStateException.class, () -> MessageSender.to(thread, 2, 8), "stopped");
    }

    @Test
    void anInterfaceEndsWithTheExtensionThatItWasBoundOn() {
        Dpa extension = dpa.extend(childFunction());
        Echo onExtension = extension.bind(Echo.class);
        Echo onBase = dpa.bind(Echo.class);
        assertThat(onExtension.echo(1)).isOne();
        extension.close();
        assertRefused(IllegalStateException.class, () -> onExtension.echo(1), "closed");
        assertThat(onBase.echo(1)).isOne();
    }

    @Test
    void aLaunchWhoseOwnEventCannotStartFailsPlainlyAndTheNextRuns() {
        emulator().failCall("doca_sync_event_start", 1, DocaError.DRIVER);
        assertThatThrownBy(() -> dpa.launch("idle", Launch.threads(1)))
                .isInstanceOf(DocaCallException.class)
                .hasMessageContaining("doca_sync_event_start")
                .hasNoSuppressedExceptions();
        dpa.launch("idle", Launch.threads(1)).await(SOON);
    }

    /** A method of its own, so that no local variable keeps the buffer or its registration. */
    private WeakReference<ByteBuffer> registerABuffer(Scope owner) {
        ByteBuffer buffer = ByteBuffer.allocateDirect(4096);
        owner.own(HostMemory.registerUnchecked(dpa, MemorySegment.ofBuffer(buffer)));
        return new WeakReference<>(buffer);
    }

    private static void awaitCollection(WeakReference<?> reference) {
        eventually(() -> {
            System.gc();
            return reference.refersTo(null);
        });
    }

    @Test
    void aRegisteredByteBufferLivesAsLongAsItsRegistration() {
        Scope owner = doca.nested();
        WeakReference<ByteBuffer> registered = registerABuffer(owner);
        awaitCollection(new WeakReference<>(ByteBuffer.allocateDirect(4096)));
        assertThat(registered.get()).isNotNull();
        owner.close();
        awaitCollection(registered);
    }

    @Test
    void aBindAndItsGpuMemorySurviveWhileTheirChannelDoes() {
        emulator();
        Gpu gpu = Gpu.open(doca);
        GpiDomain domain = Gpi.builder(dpa.device())
                .start()
                .newDomain(DomainSettings.endpoints(1).binds(1).bindSize(64).channels(1));
        GpuMemory memory = gpu.allocate(64, GpuMemory.Placement.GPU_AND_CPU);
        MemorySegment bytes = memory.segment();
        domain.bind(memory);
        domain.newChannel(gpu, ChannelSettings.entries(2));

        emulator().failCall("doca_gpi_channel_destroy", 1, DocaError.DRIVER);
        assertThat(catchThrowableOfType(CloseException.class, doca::close).survivors())
                .map(name -> name.replaceAll("#.*", ""))
                .contains("GpiChannel", "GpiBind", "GpuMemory");
        assertThat(bytes.scope().isAlive()).isTrue();
        doca.close();
        assertThat(bytes.scope().isAlive()).isFalse();
    }
}
