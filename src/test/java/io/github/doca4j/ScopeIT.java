package io.github.doca4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.github.doca4j.internal.base.Commands;
import io.github.doca4j.internal.base.Directories;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.Child;
import io.github.doca4j.testing.DpaTest;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ScopeIT extends DpaTest {
    @Test
    void aNestedScopeClosesWhatItOwnsAndNothingElse() {
        Dpa dpa = start("basics");
        DeviceBuffer kept = dpa.upload(new long[] {5});
        DeviceBuffer owned;
        MemorySegment memory;
        try (Scope step = doca.nested()) {
            owned = step.own(dpa.allocate(8));
            memory = step.allocate(16);
        }
        assertThat(owned.isOpen()).isFalse();
        assertThat(memory.scope().isAlive()).isFalse();
        assertThat(kept.toLongArray()).containsExactly(5);
    }

    @Test
    void closingAParentClosesItsDependentsAndASecondCloseDoesNothing() {
        Dpa dpa = start("basics");
        SyncEvent event = dpa.newEvent(SyncEvent.Direction.HOST_TO_DPA);
        String name = event.toString().replaceAll("\\[.*", "");
        dpa.device().close();
        event.close();
        dpa.close();
        assertRefused(IllegalStateException.class, () -> event.set(1), name, "closed");
        assertRefused(IllegalStateException.class, () -> dpa.allocate(1), "Dpa#", "closed");
        assertRefused(IllegalStateException.class, () -> dpa.call("echo", 1), "Dpa#", "closed");
        assertRefused(IllegalStateException.class, () -> dpa.device().startDpa(dpa.app()), "Device#", "closed");
    }

    @Test
    void aClosedScopeRefusesEverything() {
        Scope scope = doca.nested();
        doca.close();
        assertThat(scope.scope().isAlive()).isFalse();
        assertRefused(IllegalStateException.class, () -> scope.allocate(1), "Scope#", "closed");
        assertRefused(IllegalStateException.class, doca::devices, "Doca#", "closed");
    }

    @Test
    void ownershipCannotFormACircle() {
        Scope inner = doca.nested();
        assertRefused(IllegalArgumentException.class, () -> inner.own(doca), "must outlive");
        assertRefused(IllegalArgumentException.class, () -> inner.own(inner), "must outlive");
    }

    @Test
    void memoryAllocatedAfterTheContextIsFreedOnlyOnceTheDeviceIsGone() {
        Dpa dpa = start("basics");
        MemorySegment late = doca.allocate(64);
        emulator().failCall("doca_dpa_destroy", 1, DocaError.DRIVER);
        CloseException failure = catchThrowableOfType(CloseException.class, doca::close);
        assertThat(failure.survivors())
                .map(name -> name.replaceAll("#.*", ""))
                .containsExactly("Dpa", "Device", "Doca");
        assertThat(failure).hasMessageContainingAll("doca_dpa_destroy", "tried again");
        assertThat(late.scope().isAlive()).isTrue();
        assertThat(dpa.isOpen()).isFalse();
        doca.close();
        assertThat(late.scope().isAlive()).isFalse();
    }

    @Test
    void theTreeShowsLiveResources() {
        Dpa dpa = start("basics");
        dpa.allocate(1).close();
        dpa.allocate(2);
        assertThat(doca.tree().replaceAll("#\\d+|\\[.*", ""))
                .isEqualTo("Doca\n  Device\n    Dpa\n      DeviceBuffer\n");
    }

    @Test
    void anInterruptedThreadCanStillClose() {
        Dpa dpa = start("basics");
        dpa.launch("meet", Launch.threads(8), dpa.upload(new long[2]));
        Thread.currentThread().interrupt();
        dpa.close();
        assertThat(Thread.interrupted()).isTrue();
        assertThat(dpa.outputDirectory()).doesNotExist();
    }

    public static final class LeavesScopeOpen {
        public static void main(String[] arguments) throws InterruptedException {
            Dpa dpa = Doca.open().dpaDevice().startDpa(Apps.get("basics"));
            if (!arguments[0].equals("idle")) {
                dpa.launch("idle", Launch.threads(1).after(dpa.newEvent(SyncEvent.Direction.HOST_TO_DPA), 1));
            }
            System.out.println(dpa.outputDirectory());
            if (arguments[0].equals("sleep")) {
                Thread.sleep(Duration.ofMinutes(1));
            }
        }
    }

    @Test
    void exitingClosesOpenScopesAndDoesNotWaitForStuckWork() {
        assertThat(Path.of(Child.java(LeavesScopeOpen.class).with("idle").succeed()))
                .doesNotExist();
        Commands.Result stuck = Child.java(LeavesScopeOpen.class).with("stuck").run();
        assertThat(stuck.status()).isZero();
        assertThat(stuck.errors()).contains("At exit", "idle");
    }

    @Test
    void theDpaProcessEndsWithAKilledJvm() throws IOException {
        emulator();
        Process jvm = Child.java(LeavesScopeOpen.class).with("sleep").builder().start();
        Path output = Path.of(jvm.inputReader().readLine());
        ProcessHandle device = jvm.children().findFirst().orElseThrow();
        jvm.destroyForcibly();
        // An orphan that nobody has reaped yet has no command any more.
        eventually(() -> device.info().command().isEmpty());
        Directories.delete(output.toFile());
    }
}
