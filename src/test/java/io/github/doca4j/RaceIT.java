package io.github.doca4j;

import static io.github.doca4j.testing.DpaTest.SOON;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.emulator.Emulator;
import io.github.doca4j.testing.InOwnJvm;
import io.github.doca4j.testing.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/**
 * Races closes, calls and listeners that block, throw or call back. The seed fixes what each thread does, though not
 * how they interleave; {@code -Ddoca4j.race.seed=N} tries another.
 */
class RaceIT {
    private static final long SEED = Long.getLong("doca4j.race.seed", 1);
    private static final int ROUNDS = 6;
    private static final int CONTEXTS = 3;
    private static final int RACERS = 4;
    private static final int MOVES = 40;
    private static final int LONGEST_TIMEOUT_MILLIS = 20;

    /** One whose close has timed out lives until the round ends, and a device has room for 28. */
    private static final int MOST_CONTEXTS = 20;

    /** For a loaded machine. A call that waits for a blocked listener overruns by far more. */
    private static final Duration SLACK = Duration.ofSeconds(4);

    private enum Move {
        TRACE,
        TRACE_AND_CLOSE,
        RPC,
        AWAIT_LAUNCH,
        AWAIT_EVENT,
        CLOSE_BUFFER
    }

    private enum Reaction {
        BLOCK,
        TAKE_THE_USERS_LOCK,
        THROW,
        CALL_BACK,
        CLOSE_OWN_CONTEXT
    }

    private final Queue<Throwable> problems = new ConcurrentLinkedQueue<>();
    private final Set<Enum<?>> seen = ConcurrentHashMap.newKeySet();

    @Test
    @InOwnJvm
    void everyTimedCallEndsByItsDeadline() throws Exception {
        System.out.println("The race's seed is " + SEED + ".");
        Random seeds = new Random(SEED);
        try (Emulator emulator = Emulator.isInUse() ? Emulator.open() : null) {
            for (int round = 0; round < ROUNDS; round++) {
                new Round().play(seeds);
                assertThat(problems).isEmpty();
            }
            if (emulator != null) {
                assertThat(emulator.violations()).isEmpty();
                assertThat(emulator.liveObjects()).isEmpty();
            }
        }
        assertThat(seen).contains(Move.values()).contains(Reaction.values());
    }

    private static <T> T any(T[] choices, Random random) {
        return choices[random.nextInt(choices.length)];
    }

    private final class Round {
        private final Doca doca = Doca.open();
        private final AtomicReferenceArray<Dpa> contexts = new AtomicReferenceArray<>(CONTEXTS);
        private final ReentrantLock usersLock = new ReentrantLock();
        private final CountDownLatch over = new CountDownLatch(1);

        void play(Random seeds) throws Exception {
            try (doca) {
                for (int place = 0; place < CONTEXTS; place++) {
                    contexts.set(place, startContext());
                }
                List<Future<?>> racers = new ArrayList<>();
                for (int i = 0; i < RACERS; i++) {
                    Random random = new Random(seeds.nextLong());
                    racers.add(Threads.start(
                            i % 2 == 0 ? Thread.ofPlatform().daemon() : Thread.ofVirtual(), () -> race(random)));
                }
                for (Future<?> racer : racers) {
                    racer.get();
                }
                // Listeners wake up and call back while everything closes.
                over.countDown();
            }
        }

        private Dpa startContext() {
            Dpa[] own = new Dpa[1];
            own[0] = CoreApp.start(doca, trace -> react(own[0], new Random(trace.arg1())));
            return own[0];
        }

        private long countContexts() {
            return doca.tree()
                    .lines()
                    .filter(line -> line.strip().startsWith("Dpa#"))
                    .count();
        }

        private Void race(Random random) {
            for (int i = 0; i < MOVES && problems.isEmpty(); i++) {
                int place = random.nextInt(CONTEXTS);
                if (!contexts.get(place).isOpen() && countContexts() < MOST_CONTEXTS) {
                    contexts.set(place, startContext());
                }
                Move move = any(Move.values(), random);
                Random details = new Random(random.nextLong());
                if (random.nextInt(4) == 0) {
                    holdingTheUsersLock(() -> make(move, contexts.get(place), details));
                } else {
                    make(move, contexts.get(place), details);
                }
            }
            return null;
        }

        private void holdingTheUsersLock(Runnable action) {
            usersLock.lock();
            try {
                action.run();
            } finally {
                usersLock.unlock();
            }
        }

        private void make(Move move, Dpa dpa, Random random) {
            seen.add(move);
            allowingRefusals(() -> {
                switch (move) {
                    case TRACE -> trace(dpa, random);
                    case TRACE_AND_CLOSE -> {
                        trace(dpa, random);
                        timed("close", random, dpa::close);
                    }
                    case RPC -> timed("call", random, timeout -> dpa.call(timeout, "linger", random.nextInt(10_000)));
                    case AWAIT_LAUNCH -> timed("await", random, dpa.launch("idle", Launch.threads(2))::await);
                    case AWAIT_EVENT -> {
                        SyncEvent silent = dpa.newEvent(SyncEvent.Direction.DPA_TO_HOST);
                        timed("awaitAtLeast", random, timeout -> silent.awaitAtLeast(1, timeout));
                    }
                    case CLOSE_BUFFER -> timed("a buffer's close", random, dpa.allocate(8)::close);
                }
            });
        }

        /** A record's number is the seed of the listener's reaction to it. */
        private void trace(Dpa dpa, Random random) {
            dpa.call("trace_range", random.nextLong(Long.MAX_VALUE / 2), 1);
        }

        private void react(Dpa own, Random random) {
            Reaction reaction = any(Reaction.values(), random);
            seen.add(reaction);
            switch (reaction) {
                case BLOCK -> Threads.await(over, SOON);
                case TAKE_THE_USERS_LOCK -> holdingTheUsersLock(() -> {});
                case THROW -> throw new LinkageError("A listener may throw anything.");
                // A listener that traced could keep itself busy for ever.
                case CALL_BACK ->
                    make(
                            any(new Move[] {Move.RPC, Move.AWAIT_LAUNCH, Move.CLOSE_BUFFER}, random),
                            contexts.get(random.nextInt(CONTEXTS)),
                            random);
                case CLOSE_OWN_CONTEXT -> allowingRefusals(() -> timed("a listener's close", random, own::close));
            }
        }
    }

    private void timed(String name, Random random, Consumer<Duration> call) {
        Duration timeout = Duration.ofMillis(random.nextInt(LONGEST_TIMEOUT_MILLIS));
        long start = System.nanoTime();
        try {
            call.accept(timeout);
        } catch (DocaTimeoutException | CloseException outOfTime) {
            // Giving up is as good an end as any other, if it comes in time.
        } finally {
            Duration taken = Duration.ofNanos(System.nanoTime() - start);
            if (taken.compareTo(timeout.plus(SLACK)) > 0) {
                problems.add(new AssertionError(name + " had " + timeout + " and took " + taken));
            }
        }
    }

    /** Notes any other failure, which a listener's thread would only log. */
    private void allowingRefusals(Runnable action) {
        try {
            action.run();
        } catch (RuntimeException | Error failure) {
            if (!(failure instanceof IllegalStateException
                    && String.valueOf(failure.getMessage()).contains("closed"))) {
                problems.add(failure);
            }
        }
    }
}
