package io.github.doca4j;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.github.doca4j.internal.Family;
import io.github.doca4j.internal.Node;
import io.github.doca4j.internal.Scratch;
import io.github.doca4j.internal.app.Codec;
import io.github.doca4j.internal.jfr.Span;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The state with which a family's RPCs and launches are made. Most of it belongs to the holder of the family's lock. */
final class Calls {
    private static final int FRAME_WORDS = 128;

    final Family family;
    final Node device;
    final LaunchTracker tracker = new LaunchTracker(this);
    final Launcher launcher = new Launcher(this, tracker);
    final RpcWorker worker = new RpcWorker(this);

    /** For the resources in an RPC's structs, which the lock protects, and for those in a launch's. */
    final Codec.Admission admitForRpc;

    final Codec.Admission admitForLaunch = launcher::hold;

    MemorySegment dpa = MemorySegment.NULL;
    DpaLimits limits = new DpaLimits(0, Duration.ZERO, 0, 0, 0);

    /** An RPC's result, then the structs of a call. */
    private final Scratch frame = new Scratch(Long.BYTES * (1 + FRAME_WORDS));

    final MemorySegment resultCell = frame.memory();
    private final long resultAddress = resultCell.address();

    private final @Nullable MemorySegment[] structs = new MemorySegment[FRAME_WORDS];
    /** Read without the lock, for messages only. */
    private String lastRpc = "";

    private boolean inRpc;

    private @Nullable Span span;

    Calls(Family family, Node device) {
        this.family = family;
        this.device = device;
        admitForRpc = family::admit;
        family.setWork(tracker);
    }

    void start(Node base, DpaLimits deviceLimits) {
        dpa = base.pointer();
        limits = deviceLimits;
    }

    void enter(@Nullable Span recorded) {
        family.enterCall();
        if (recorded != null) {
            span = recorded;
        }
    }

    void exit(boolean succeeded) {
        Span recorded = span;
        if (recorded != null) {
            span = null;
        }
        family.exitCall();
        Span.end(recorded, succeeded);
    }

    @SuppressWarnings("ReferenceEquality") // It only saves the store, whose barrier can cost as much as the lock.
    void beginRpc(String name) {
        enter(Span.ofRpc(name, family.base()));
        if (lastRpc != name) {
            lastRpc = name;
        }
        inRpc = true;
    }

    void endRpc(boolean succeeded) {
        inRpc = false;
        exit(succeeded);
    }

    Optional<String> currentRpc() {
        return inRpc ? Optional.of(lastRpc) : Optional.empty();
    }

    long result(int code) {
        check("doca_dpa_rpc", code);
        return Scratch.longAt(resultAddress);
    }

    void check(String function, int code) {
        if (code != 0) {
            throw family.failure(function, code);
        }
    }

    /** {@return zeroed room for a struct, at the given word of the frame} */
    MemorySegment struct(int firstWord, int words) {
        MemorySegment room = structs[firstWord];
        if (room == null) {
            room = frame.memory().asSlice(Long.BYTES * (1L + firstWord));
            structs[firstWord] = room;
        }
        for (int i = 0; i < words; i++) {
            room.setAtIndex(JAVA_LONG, i, 0);
        }
        return room;
    }
}
