package io.github.doca4j.internal.base;

import java.util.Optional;
import jdk.jfr.FlightRecorder;
import org.jspecify.annotations.Nullable;

/** An operation that a flight recording is timing. Where none wants it there is no span, and nothing is allocated. */
public final class Span {
    private static final boolean HAS_JFR = hasJfr();

    private final FlightEvents.Operation event;

    Span(FlightEvents.Operation event) {
        this.event = event;
        event.begin();
    }

    private static boolean hasJfr() {
        Optional<Module> jfr = ModuleLayer.boot().findModule("jdk.jfr");
        return jfr.isPresent() && Span.class.getModule().canRead(jfr.get());
    }

    /** Touching an event class starts much of JFR, which takes longer than all of doca4j's start. This does not. */
    static boolean mayRecord() {
        return HAS_JFR && FlightRecorder.isInitialized();
    }

    public static @Nullable Span ofRpc(String function, Object context) {
        return mayRecord() ? FlightEvents.rpc(function, context) : null;
    }

    public static @Nullable Span ofLaunch(String kernel, Object context, int threads) {
        return mayRecord() ? FlightEvents.launch(kernel, context, threads) : null;
    }

    public static @Nullable Span ofCopy(Object resource, long bytes, boolean toDevice) {
        return mayRecord() ? FlightEvents.copy(resource, bytes, toDevice) : null;
    }

    public static @Nullable Span ofWait(Object awaited) {
        return mayRecord() ? FlightEvents.await(awaited) : null;
    }

    public static void end(@Nullable Span span, boolean succeeded) {
        if (span != null) {
            span.event.succeeded = succeeded;
            span.event.commit();
        }
    }
}
