package io.github.doca4j.work;

import static io.github.doca4j.testing.DpaTest.SOON;
import static io.github.doca4j.testing.DpaTest.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.doca4j.Doca;
import io.github.doca4j.DocaError;
import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.Dpa;
import io.github.doca4j.Launch;
import io.github.doca4j.LaunchChain;
import io.github.doca4j.Launched;
import io.github.doca4j.Resource;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.comch.MessageSender;
import io.github.doca4j.dpa.DpaThread;
import io.github.doca4j.dpa.RequestStream;
import io.github.doca4j.emulator.Emulator;
import io.github.doca4j.internal.base.Directories;
import io.github.doca4j.internal.context.Context;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.Threads;
import io.github.doca4j.work.Lane.Piece;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;

/** The lanes whose work runs on a DPA, with kernels/work.c. */
final class DpaLanes {
    private static final long CRASHING_PIECE = -1;
    private static final Launch ONE = Launch.threads(1);

    private DpaLanes() {}

    abstract static class OnDpa extends Lane {
        final Dpa dpa;

        OnDpa(Doca doca) {
            super(doca);
            dpa = scope.own(doca.dpaDevice())
                    .dpaBuilder(Apps.get("work"))
                    .onTrace(trace -> effects.add(trace.arg1()))
                    .start();
        }

        @Override
        String failure() {
            return "fatal error";
        }

        /** Unlike {@link Dpa#hasFaulted}, this tells nobody. */
        void awaitFault() {
            eventually(() -> Context.of(dpa).faults().poll());
        }

        /** Crashes the context under whatever else is in flight. */
        Piece crash() {
            Launched crashing = dpa.launch("run_piece", ONE, CRASHING_PIECE);
            eventually(crashing::isDone);
            return piece(() -> crashing.await(SOON), crashing::isDone);
        }

        @Override
        void removeCrashFiles() {
            Directories.delete(dpa.outputDirectory().toFile());
        }
    }

    static final class OfLaunches extends OnDpa {
        private final Emulator emulator;
        private final LaunchChain chain;
        private final Launch launch;
        private final List<Launched> launches = new ArrayList<>();

        OfLaunches(Doca doca, Emulator emulator, boolean isChained) {
            super(doca);
            this.emulator = emulator;
            chain = isChained ? dpa.newChain() : null;
            launch = isChained ? ONE.in(chain) : ONE;
        }

        @Override
        Resource resource() {
            return chain == null ? dpa : chain;
        }

        @Override
        Piece submit(int number) {
            Launched launched = dpa.launch("run_piece", launch, number);
            launches.add(launched);
            return piece(() -> launched.await(SOON), launched::isDone);
        }

        /** DOCA refuses it after it has waited on the host. No other context may have a launch waiting there. */
        @Override
        Piece submitFailing() {
            eventually(() -> launches.stream().allMatch(Launched::isDone));
            SyncEvent gate = dpa.newEvent(SyncEvent.Direction.HOST_TO_DPA);
            dpa.launch("idle", Launch.threads(128).after(gate, 1));
            try {
                Piece refused = submit(MOST_PIECES);
                emulator.failCall("doca_dpa_kernel_launch_update_set", 1, DocaError.NO_MEMORY);
                gate.set(1);
                eventually(refused::isDone);
                return refused;
            } finally {
                gate.set(1);
            }
        }

        @Override
        String failure() {
            return "NO_MEMORY";
        }

        @Override
        boolean stopsAtFailure() {
            return chain != null;
        }
    }

    static final class OfRequests extends OnDpa {
        record Numbered(long number) {}

        private final RequestStream<Numbered, Numbered> stream;

        OfRequests(Doca doca) {
            super(doca);
            stream = RequestStream.builder(dpa, "answer_piece", Numbered.class, Numbered.class)
                    .capacity(MOST_PIECES * 2)
                    .linger(Duration.ZERO)
                    .start();
        }

        @Override
        Resource resource() {
            return stream;
        }

        @Override
        Piece submit(int number) {
            return piece(stream.submit(new Numbered(number), SOON));
        }

        /** A caller that has given up hears of no failure. The requests before it are answered, so no future takes that either. */
        @Override
        Piece submitFailing() {
            stream.call(new Numbered(MOST_PIECES), SOON);
            Internals.node(dpa).run(() -> {
                // The held context keeps the handler from being woken, unless it is still awake, and its fault from
                // being seen.
                Future<?> impatient = Threads.start(
                        () -> catchThrowable(() -> stream.call(new Numbered(CRASHING_PIECE), Duration.ZERO)));
                assertThat(Threads.resultOf(impatient)).isInstanceOf(DocaTimeoutException.class);
            });
            awaitFault();
            eventually(() -> Internals.node(stream).describeWork().isEmpty());
            return piece(() -> stream.call(new Numbered(0), SOON), () -> true);
        }
    }

    static final class OfMessages extends OnDpa {
        private final MessageSender sender;

        OfMessages(Doca doca) {
            super(doca);
            sender = MessageSender.to(DpaThread.builder(dpa, "sleep_again").start(), MOST_PIECES, 1);
            dpa.call("post_receives", sender.consumer(), MOST_PIECES);
        }

        @Override
        Resource resource() {
            return sender;
        }

        @Override
        Piece submit(int number) {
            sender.send(new byte[] {(byte) number}, SOON);
            return piece(
                    () -> {
                        if (sender.isOpen()) {
                            sender.flush(SOON);
                        }
                    },
                    () -> true);
        }

        @Override
        Piece submitFailing() {
            beforeClose();
            return crash();
        }

        @Override
        void beforeClose() {
            if (sender.isOpen() && !Context.of(dpa).faults().poll()) {
                dpa.call("take_messages", sender.completion());
            }
        }
    }

    /** Each piece is a launch that adds to an event, and a future of that event, which a close may cancel. */
    static final class OfEventFutures extends OnDpa {
        private final SyncEvent event;
        private final Launch counting;
        private final List<Piece> futures = new ArrayList<>();

        OfEventFutures(Doca doca) {
            super(doca);
            event = dpa.newEvent(SyncEvent.Direction.DPA_TO_HOST);
            counting = ONE.in(dpa.newChain()).thenAdd(event, 1);
        }

        @Override
        Resource resource() {
            return event;
        }

        @Override
        Piece submit(int number) {
            dpa.launch("run_piece", counting, number);
            Piece future = piece(event.whenAtLeast(futures.size() + 1L));
            futures.add(piece(
                    () -> {
                        try {
                            future.await();
                        } catch (IllegalStateException cancelled) {
                            assertThat(event.isOpen()).isFalse();
                        }
                    },
                    future::isDone));
            return futures.getLast();
        }

        @Override
        Piece submitFailing() {
            eventually(() -> futures.stream().allMatch(Piece::isDone));
            event.whenAtLeast(Long.MAX_VALUE).cancel(true);
            return crash();
        }
    }
}
