package io.github.doca4j.packets;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import io.github.doca4j.Dpa;
import io.github.doca4j.DpaAppException;
import io.github.doca4j.internal.app.AppImage;
import io.github.doca4j.internal.base.Reflection;
import io.github.doca4j.internal.context.Context;
import io.github.doca4j.internal.own.Internals;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** Calls {@code toolchain/doca4j_flow.c} in an app. Its functions have an address in each app, so jextract cannot bind them. */
final class FlowShim {
    /** The shim checks at build time that each of Flow's structs fits. */
    private static final long ROOM = 16384;

    private static final long ALIGNMENT = 64;

    private static final MethodHandle FILL_MATCH = Linker.nativeLinker()
            .downcallHandle(FunctionDescriptor.ofVoid(ADDRESS, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG));
    private static final MethodHandle FILL_FORWARD = Linker.nativeLinker()
            .downcallHandle(FunctionDescriptor.ofVoid(ADDRESS, JAVA_INT, JAVA_INT, ADDRESS, JAVA_INT));

    /** The arguments that describe an entry of a control pipe. */
    record Entry(int priority, MemorySegment match, MemorySegment forward) {}

    private final MemorySegment matchFunction;
    private final MemorySegment forwardFunction;

    FlowShim(Dpa dpa) {
        AppImage app = Context.of(Internals.node(dpa)).app();
        matchFunction = find(app, "doca4j_flow_match_v1");
        forwardFunction = find(app, "doca4j_flow_forward_v1");
    }

    private static MemorySegment find(AppImage app, String function) {
        return app.hostFunction(function)
                .orElseThrow(() -> new DpaAppException(
                        "The app " + app.name()
                                + " was built without the code that steers packets. Rebuild it with this doca4j's Makefile.dpa"
                                + " or doca4j build, which add that to each app whose kernels use an Ethernet receive queue.",
                        null));
    }

    Entry describe(Traffic.Match wanted, short[] queueIds, Arena arena) {
        MemorySegment match = arena.allocate(ROOM, ALIGNMENT);
        MemorySegment forward = arena.allocate(ROOM, ALIGNMENT);
        MemorySegment queues = arena.allocateFrom(JAVA_SHORT, queueIds);
        try {
            FILL_MATCH.invokeExact(
                    matchFunction,
                    match,
                    wanted.ipVersion(),
                    wanted.protocol(),
                    wanted.port(),
                    wanted.etherType(),
                    wanted.destinationMac());
            FILL_FORWARD.invokeExact(
                    forwardFunction, forward, wanted.ipVersion(), wanted.protocol(), queues, queueIds.length);
        } catch (Throwable e) {
            throw Reflection.unchecked(e);
        }
        return new Entry(wanted.priority(), match, forward);
    }
}
