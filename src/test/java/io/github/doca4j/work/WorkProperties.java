package io.github.doca4j.work;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.CloseException;
import io.github.doca4j.Doca;
import io.github.doca4j.DocaException;
import io.github.doca4j.Resource;
import io.github.doca4j.emulator.Emulator;
import io.github.doca4j.testing.DpaTest;
import io.github.doca4j.testing.NeedsEmulator;
import io.github.doca4j.testing.TraceJudge;
import io.github.doca4j.work.Lane.Kind;
import io.github.doca4j.work.Lane.Piece;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** All kinds of work together, with failures, some waits, and closes in any order. */
class WorkProperties {
    private static final int STEPS = 60;

    @NeedsEmulator
    @Property(tries = 25, seed = "21", shrinking = ShrinkingMode.OFF)
    void eachPieceTakesEffectOrIsReportedAndNeverToAStranger(@ForAll long seed) {
        Random random = new Random(seed);
        try (Emulator emulator = Emulator.open().startTrace()) {
            try (Doca doca = Doca.open()) {
                List<Account> accounts = Stream.of(Kind.values())
                        .map(kind -> new Account(Lane.open(kind, doca, emulator)))
                        .toList();
                for (int step = 0; step < STEPS; step++) {
                    Account account = accounts.get(random.nextInt(accounts.size()));
                    switch (random.nextInt(12)) {
                        case 0 -> {
                            // An injected refusal hits the next launch of any context.
                            accounts.forEach(Account::letLaunchesStart);
                            account.fail();
                        }
                        case 1, 2 -> account.awaitOne(random);
                        default -> account.submit();
                    }
                }
                List<Runnable> closes = new ArrayList<>();
                for (Account account : accounts) {
                    closes.add(() -> account.close(account.lane.resource()));
                    closes.add(() -> account.close(account.lane.scope));
                }
                Collections.shuffle(closes, random);
                closes.forEach(Runnable::run);
                accounts.forEach(Account::settle);
            }
            TraceJudge.assertClean(emulator);
        }
    }

    /** What one lane has accepted, and what the program has been told of it. */
    private static final class Account {
        final Lane lane;
        private final List<Piece> pieces = new ArrayList<>();
        private Piece failed;
        private boolean wasTold;

        Account(Lane lane) {
            this.lane = lane;
        }

        void submit() {
            if (failed != null && lane.stopsAtFailure()) {
                expectFailure(() -> lane.submit(pieces.size()));
            } else {
                pieces.add(lane.submit(pieces.size()));
            }
        }

        void letLaunchesStart() {
            DpaTest.eventually(() -> pieces.stream().allMatch(Piece::isDone));
        }

        void fail() {
            if (failed == null) {
                failed = lane.submitFailing();
                wasTold = lane.failsByLoss();
            }
        }

        void awaitOne(Random random) {
            if (failed != null && random.nextBoolean()) {
                expectFailure(failed::await);
            } else if (!pieces.isEmpty()) {
                pieces.get(random.nextInt(pieces.size())).await();
            }
        }

        private void expectFailure(ThrowingCallable call) {
            DpaTest.assertRefused(DocaException.class, call, lane.failure());
            wasTold = true;
        }

        void close(Resource resource) {
            lane.beforeClose();
            try {
                resource.close();
            } catch (CloseException thrown) {
                assertThat(failed).as("the cause of %s", thrown).isNotNull();
                assertThat(wasTold).as("it had been reported").isFalse();
                assertThat(thrown).hasMessageContaining(lane.failure());
                assertThat(thrown.survivors()).isEmpty();
                wasTold = true;
            }
        }

        void settle() {
            lane.removeCrashFiles();
            assertThat(wasTold).isEqualTo(failed != null);
            assertThat(pieces).allMatch(Piece::isDone).allSatisfy(Piece::await);
            assertThat(IntStream.range(0, pieces.size()).filter(number -> !lane.hasTakenEffect(number)))
                    .isEmpty();
        }
    }
}
