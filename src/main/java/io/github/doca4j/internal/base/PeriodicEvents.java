package io.github.doca4j.internal.base;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import org.jspecify.annotations.Nullable;

/**
 * Puts the statistics of open resources into flight recordings. Handing JFR a hook or a listener would start much of JFR,
 * so each resource waits here until something else has started the recorder.
 */
public final class PeriodicEvents {
    /** A filled {@link StatisticsEvent}. Callers name this interface because the JVM may lack JFR's classes. */
    public interface Sample {
        void commit();
    }

    private static final Set<Entry> WAITING = ConcurrentHashMap.newKeySet();

    private PeriodicEvents() {}

    /**
     * {@return the action that ends the events, for the close of the resource}
     *
     * @param type gives the class of the samples, which may be loaded only once JFR has been
     * @param sampler runs on JFR's thread, and only during a recording
     */
    public static Runnable add(Supplier<Class<?>> type, Supplier<Sample> sampler) {
        Entry entry = new Entry(type, sampler);
        WAITING.add(entry);
        return entry::remove;
    }

    /** Hands the waiting resources to JFR if the recorder has started. The caller holds no lock, and calls this regularly. */
    public static void scheduleIfRecording() {
        if (!WAITING.isEmpty() && Span.mayRecord()) {
            WAITING.forEach(Entry::schedule);
        }
    }

    private static final class Entry {
        private final Supplier<Class<?>> type;
        private final Supplier<Sample> sampler;
        private @Nullable Runnable hook;

        Entry(Supplier<Class<?>> type, Supplier<Sample> sampler) {
            this.type = type;
            this.sampler = sampler;
        }

        synchronized void schedule() {
            if (WAITING.remove(this)) {
                hook = () -> sampler.get().commit();
                FlightRecorder.addPeriodicEvent(type.get().asSubclass(Event.class), hook);
            }
        }

        synchronized void remove() {
            WAITING.remove(this);
            if (hook != null) {
                FlightRecorder.removePeriodicEvent(hook);
            }
        }
    }
}
