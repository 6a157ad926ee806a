package io.github.doca4j.work;

import io.github.doca4j.Doca;
import io.github.doca4j.Resource;
import io.github.doca4j.Scope;
import io.github.doca4j.emulator.Emulator;
import io.github.doca4j.internal.base.Reflection;
import io.github.doca4j.testing.DpaTest;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * One kind of work behind one interface, so that the same rules can be tested for all. Each lane has a scope of its own,
 * and so no failure of one is any business of another. Pieces are numbered from 0 to 127.
 */
abstract class Lane {
    enum Kind {
        LAUNCH,
        CHAIN,
        STREAM,
        PACKET,
        RDMA,
        MESSAGE,
        PEER,
        EVENT
    }

    /** What a caller keeps of a piece of work. */
    interface Piece {
        void await();

        /** Tells nobody of a failure. */
        boolean isDone();
    }

    static final int MOST_PIECES = 128;

    /** Ends everything of the lane. */
    final Scope scope;

    final Set<Long> effects = ConcurrentHashMap.newKeySet();

    Lane(Doca doca) {
        scope = doca.nested();
    }

    static Lane open(Kind kind, Doca doca, Emulator emulator) {
        return switch (kind) {
            case LAUNCH -> new DpaLanes.OfLaunches(doca, emulator, false);
            case CHAIN -> new DpaLanes.OfLaunches(doca, emulator, true);
            case STREAM -> new DpaLanes.OfRequests(doca);
            case PACKET -> new PacketLane(doca, emulator);
            case MESSAGE -> new DpaLanes.OfMessages(doca);
            case EVENT -> new DpaLanes.OfEventFutures(doca);
            case PEER -> new PeerLane(doca);
            case RDMA -> new RdmaLane(doca);
        };
    }

    /** {@return what has accepted the work} */
    abstract Resource resource();

    abstract Piece submit(int number);

    /** Submits a piece that fails, and returns once it has, without anybody having been told. */
    abstract Piece submitFailing();

    /** {@return a text of that failure} */
    abstract String failure();

    /** {@return whether later work depends on earlier work, or on what a failure takes down} */
    boolean stopsAtFailure() {
        return true;
    }

    /** {@return whether the failure is the loss of a peer, which is reported as it happens and fails no close} */
    boolean failsByLoss() {
        return false;
    }

    /** Looks for effects that cannot be seen any more once the resource is closed. */
    void beforeClose() {}

    /** Removes what a planned fault has left on the disk. */
    void removeCrashFiles() {}

    /** For after the lane's scope has closed. */
    boolean hasTakenEffect(int number) {
        return effects.contains((long) number);
    }

    static Piece piece(Runnable await, BooleanSupplier isDone) {
        return new Piece() {
            @Override
            public void await() {
                await.run();
            }

            @Override
            public boolean isDone() {
                return isDone.getAsBoolean();
            }
        };
    }

    static Piece piece(CompletableFuture<?> future) {
        return piece(
                () -> {
                    try {
                        future.orTimeout(DpaTest.SOON.toSeconds(), TimeUnit.SECONDS)
                                .join();
                    } catch (CompletionException failed) {
                        throw Reflection.unchecked(failed.getCause());
                    }
                },
                future::isDone);
    }
}
