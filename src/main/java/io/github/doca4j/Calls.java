package io.github.doca4j;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import io.github.doca4j.internal.CallLock;
import io.github.doca4j.internal.Family;
import io.github.doca4j.internal.Node;
import io.github.doca4j.internal.Owned;
import io.github.doca4j.internal.Scratch;
import io.github.doca4j.internal.app.Codec;
import io.github.doca4j.internal.jfr.Span;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The state with which a family's RPCs and launches are made, and the steps that {@link CallLinker}'s classes take. Most
 * of it belongs to the holder of the family's lock.
 */
final class Calls implements Codec.Admission {
    private static final int FRAME_WORDS = 128;

    final Family family;
    final Node device;
    final LaunchTracker tracker;
    final Relay relay;
    private @Nullable RpcWorker worker;
    // Copies, since each further step of a chain of loads shows in a call's time.
    private final CallLock lock;
    final CallLock eventLock;
    private @Nullable Node base;

    private long dpa;
    DpaLimits limits = new DpaLimits(0, Duration.ZERO, 0, 0, 0);

    /** An RPC's result, then the structs of a call. */
    private final Scratch frame = new Scratch(Long.BYTES * (1 + FRAME_WORDS));

    private final long resultAddress = frame.memory().address();

    private final @Nullable MemorySegment[] structs = new MemorySegment[FRAME_WORDS];
    /** The latest call, if that was an RPC. Read without the lock, for messages only. */
    private @Nullable String lastRpc;

    Calls(Family family, Node device) {
        this.family = family;
        this.device = device;
        tracker = new LaunchTracker(this);
        relay = new Relay(this);
        lock = family.lock;
        eventLock = tracker.lock;
        family.setWork(tracker);
    }

    void start(Node context, DpaLimits deviceLimits) {
        base = context;
        dpa = context.pointer().address();
        limits = deviceLimits;
    }

    synchronized RpcWorker worker() {
        if (worker == null) {
            worker = new RpcWorker(this);
        }
        return worker;
    }

    Relay relay() {
        return relay;
    }

    long context() {
        return dpa;
    }

    long resultCell() {
        return resultAddress;
    }

    /** Takes the family's lock, for an RPC or a launch. */
    void lock() {
        if (!lock.lockMarked()) {
            throw family.inCall();
        }
    }

    /**
     * Checks the context, under the lock with which a close looks for this kind of call.
     *
     * @param rpc the name of an RPC, or null for a launch
     */
    @SuppressWarnings("ReferenceEquality") // It only saves the store, whose barrier can cost as much as the lock.
    void admitCall(@Nullable String rpc) {
        requireNonNull(base).requireUsable();
        family.requireHealthy();
        if (lastRpc != rpc) {
            lastRpc = rpc;
        }
    }

    @Nullable
    Span beginRpc(String name) {
        Span span = Span.ofRpc(name, this);
        lock();
        return span;
    }

    /** Checks an argument of an RPC, which the lock keeps alive. */
    @Override
    public long admit(Owned resource) {
        return family.admit(resource);
    }

    long result(int code) {
        check("doca_dpa_rpc", code);
        return Scratch.longAt(resultAddress);
    }

    void exit(@Nullable Span span, boolean succeeded) {
        lock.unlockMarked();
        Span.end(span, succeeded);
    }

    Optional<String> currentRpc() {
        return lock.isMarked() ? Optional.ofNullable(lastRpc) : Optional.empty();
    }

    void check(String function, int code) {
        if (code != 0) {
            throw family.failure(function, code);
        }
    }

    /** {@return the value as a struct, at the given word of the frame} */
    MemorySegment struct(Codec codec, @Nullable Object value, int firstWord, int words, Codec.Admission admission) {
        MemorySegment room = structs[firstWord];
        if (room == null) {
            room = frame.memory().asSlice(Long.BYTES * (1L + firstWord));
            structs[firstWord] = room;
        }
        for (int i = 0; i < words; i++) {
            room.setAtIndex(JAVA_LONG, i, 0);
        }
        codec.write(value, room, 0, admission);
        return room;
    }

    @Override
    public String toString() {
        return String.valueOf(base);
    }
}
