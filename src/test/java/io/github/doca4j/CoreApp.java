package io.github.doca4j;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.github.doca4j.dpa.HostMemory;
import io.github.doca4j.testing.Apps;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.apache.logging.log4j.Level;

/** The Java side of kernels/core.c. */
final class CoreApp {
    /** Two words that Java and a kernel share through a window, which takes no lock and outlives the context. */
    record Flags(HostMemory memory) {
        private static final int MARK_WORD = 0;
        private static final int RELEASE_WORD = 8;

        static Flags of(Doca doca, Dpa dpa) {
            return new Flags(HostMemory.register(dpa, doca.allocate(128, HostMemory.WINDOW_ALIGNMENT)));
        }

        Object[] asArguments() {
            return new Object[] {memory, memory.address()};
        }

        boolean isMarked() {
            return memory.segment().getAtIndex(JAVA_LONG, MARK_WORD) != 0;
        }

        void release() {
            memory.segment().setAtIndex(JAVA_LONG, RELEASE_WORD, 1);
        }
    }

    private CoreApp() {}

    static Dpa start(Doca doca) {
        return start(doca, _ -> {});
    }

    static Dpa start(Doca doca, Consumer<DeviceTrace> listener) {
        return doca.dpaDevice()
                .dpaBuilder(Apps.get("core"))
                .logLevel(Level.ERROR)
                .onTrace(listener)
                .start();
    }

    /** Returns the numbers that trace_range and log_range give their first records. */
    static List<Long> numbers(int count) {
        return LongStream.range(0, count).boxed().toList();
    }
}
