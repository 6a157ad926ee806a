package io.github.doca4j.work;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.github.doca4j.CloseException;
import io.github.doca4j.Doca;
import io.github.doca4j.DocaCallException;
import io.github.doca4j.DocaException;
import io.github.doca4j.Dpa;
import io.github.doca4j.Launch;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.emulator.Emulator;
import io.github.doca4j.internal.base.Commands;
import io.github.doca4j.internal.base.Directories;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.testing.Child;
import io.github.doca4j.testing.DpaTest;
import io.github.doca4j.work.Lane.Kind;
import io.github.doca4j.work.Lane.Piece;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The rules of "Work in flight" in docs/lifecycle.md, for each kind of work. */
class WorkInFlightIT extends DpaTest {
    private static final int PIECES = 20;

    private Lane lane;

    private List<Piece> openAndSubmit(Kind kind) {
        lane = Lane.open(kind, doca, emulator());
        return IntStream.range(0, PIECES).mapToObj(lane::submit).toList();
    }

    @AfterEach
    void removeCrashFiles() {
        if (lane != null) {
            lane.removeCrashFiles();
        }
    }

    @ParameterizedTest
    @EnumSource
    void closingFinishesAcceptedWorkAndRefusesNewWork(Kind kind) {
        List<Piece> pieces = openAndSubmit(kind);
        lane.beforeClose();
        lane.resource().close();
        assertThat(pieces).allMatch(Piece::isDone).allSatisfy(Piece::await);
        assertRefused(IllegalStateException.class, () -> lane.submit(PIECES), "is closed");
        lane.scope.close();
        assertThat(IntStream.range(0, PIECES)).allMatch(lane::hasTakenEffect);
    }

    @ParameterizedTest
    @EnumSource
    void aFailureIsFinalAndLeavesEarlierResultsReadable(Kind kind) {
        List<Piece> earlier = openAndSubmit(kind);
        Piece failed = lane.submitFailing();
        assertThat(failed.isDone()).isTrue();
        assertRefused(DocaException.class, failed::await, lane.failure());
        assertRefused(DocaException.class, failed::await, lane.failure());
        if (lane.stopsAtFailure()) {
            assertRefused(DocaException.class, () -> lane.submit(PIECES), lane.failure());
        } else {
            lane.submit(PIECES).await();
        }
        lane.scope.close();
        assertThat(earlier).allSatisfy(Piece::await);
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "PEER")
    void aFailureThatNobodyHasSeenIsThrownOnceByACloseThatReleasesEverything(Kind kind) {
        openAndSubmit(kind);
        lane.submitFailing();
        CloseException thrown = catchThrowableOfType(CloseException.class, lane.scope::close);
        assertThat(thrown)
                .hasMessageContaining(lane.failure())
                .hasCauseInstanceOf(DocaCallException.class)
                .hasNoSuppressedExceptions();
        assertThat(thrown.survivors()).isEmpty();
        assertThat(doca.tree()).doesNotContain(Internals.name(lane.resource()));
        doca.close();
    }

    @Test
    void aFutureTakesAFailureUnlessItWasCancelled() {
        emulator();
        for (boolean cancels : new boolean[] {false, true}) {
            Dpa dpa = start("work");
            SyncEvent gate = dpa.newEvent(SyncEvent.Direction.HOST_TO_DPA);
            CompletableFuture<Void> future = dpa.launch(
                            "run_piece", Launch.threads(1).after(gate, 1), -1)
                    .toFuture();
            if (cancels) {
                future.cancel(true);
            }
            gate.set(1);
            Throwable thrown = catchThrowable(dpa::close);
            Directories.delete(dpa.outputDirectory().toFile());
            assertThat(future).isCompletedExceptionally();
            assertThat(thrown instanceof CloseException)
                    .as("the close throws %s", thrown)
                    .isEqualTo(cancels);
        }
    }

    @Test
    void aCloseCancelsTheFutureOfAnEventAtOnce() {
        SyncEvent event = start("work").newEvent(SyncEvent.Direction.HOST_TO_DPA);
        CompletableFuture<Long> reached = event.whenAtLeast(1);
        CompletableFuture<Long> unreached = event.whenAtLeast(2);
        event.set(1);
        event.close(Duration.ofMinutes(10));
        assertThat(reached).isCompletedWithValue(1L);
        assertThat(unreached.exceptionNow())
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("is closed");
    }

    public static final class ExitsWithWorkInFlight {
        public static void main(String[] arguments) {
            Emulator emulator = Emulator.open();
            Lane requests = Lane.open(Kind.STREAM, Doca.open(), emulator);
            Lane.open(Kind.RDMA, Doca.open(), emulator).submitFailing();
            IntStream.range(0, Lane.MOST_PIECES).forEach(requests::submit);
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                eventually(() -> requests.effects.size() == Lane.MOST_PIECES);
                System.out.println("all answered");
            }));
        }
    }

    @Test
    void theExitFinishesWorkAndTellsOfAnUnseenFailure() {
        emulator();
        Commands.Result result = Child.java(ExitsWithWorkInFlight.class).run();
        assertThat(result.output()).isEqualTo("all answered");
        assertThat(result.errors()).contains("At exit: doca_rdma_task_write");
    }
}
