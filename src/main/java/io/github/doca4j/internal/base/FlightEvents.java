package io.github.doca4j.internal.base;

import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.EventType;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import org.jspecify.annotations.Nullable;

/** The event types. Their names and fields are public, in that recordings and their settings refer to them. */
final class FlightEvents {
    private static final EventType RPC = EventType.getEventType(Rpc.class);
    private static final EventType LAUNCH = EventType.getEventType(Launch.class);
    private static final EventType COPY = EventType.getEventType(Copy.class);
    private static final EventType WAIT = EventType.getEventType(Wait.class);

    private FlightEvents() {}

    @Category("doca4j")
    @StackTrace(false)
    abstract static class Operation extends Event {
        @Label("Succeeded")
        boolean succeeded;
    }

    @Name("doca4j.Rpc")
    @Label("DPA RPC")
    static final class Rpc extends Operation {
        @Label("Function")
        String function = "";

        @Label("Context")
        String context = "";
    }

    @Name("doca4j.Launch")
    @Label("DPA Launch")
    @Description("The submission of a kernel, not its run")
    static final class Launch extends Operation {
        @Label("Kernel")
        String kernel = "";

        @Label("Context")
        String context = "";

        @Label("Threads")
        int threads;
    }

    @Name("doca4j.Copy")
    @Label("DPA Copy")
    static final class Copy extends Operation {
        @Label("Resource")
        String resource = "";

        @Label("Size")
        @DataAmount
        long bytes;

        @Label("To Device")
        boolean toDevice;
    }

    @Name("doca4j.Wait")
    @Label("DPA Wait")
    static final class Wait extends Operation {
        @Label("Awaited")
        String awaited = "";
    }

    static @Nullable Span rpc(String function, Object context) {
        if (!RPC.isEnabled()) {
            return null;
        }
        Rpc event = new Rpc();
        event.function = function;
        event.context = context.toString();
        return new Span(event);
    }

    static @Nullable Span launch(String kernel, Object context, int threads) {
        if (!LAUNCH.isEnabled()) {
            return null;
        }
        Launch event = new Launch();
        event.kernel = kernel;
        event.context = context.toString();
        event.threads = threads;
        return new Span(event);
    }

    static @Nullable Span copy(Object resource, long bytes, boolean toDevice) {
        if (!COPY.isEnabled()) {
            return null;
        }
        Copy event = new Copy();
        event.resource = resource.toString();
        event.bytes = bytes;
        event.toDevice = toDevice;
        return new Span(event);
    }

    static @Nullable Span await(Object awaited) {
        if (!WAIT.isEnabled()) {
            return null;
        }
        Wait event = new Wait();
        event.awaited = awaited.toString();
        return new Span(event);
    }
}
