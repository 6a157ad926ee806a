package io.github.doca4j;

import static io.github.doca4j.testing.DpaTest.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.testing.InOwnJvm;
import io.github.doca4j.testing.LogTap;
import io.github.doca4j.testing.Threads;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

/** Listeners and appenders may throw anything and call anything. */
class UnrulyListenersIT {
    private final List<Throwable> failures = List.of(
            new NoClassDefFoundError("an error"), new IOException("a checked exception"), new StackOverflowError());
    private final List<Long> delivered = new CopyOnWriteArrayList<>();

    /** Kotlin and Scala throw checked exceptions from anywhere. */
    @SuppressWarnings("unchecked")
    private <T extends Throwable> void noteAndThrow(long number) throws T {
        delivered.add(number);
        if (number < failures.size()) {
            throw (T) failures.get((int) number);
        }
    }

    @Test
    @InOwnJvm
    void whateverAListenerThrowsIsLoggedAndDeliveryGoesOn() {
        List<Throwable> logged = new CopyOnWriteArrayList<>();
        try (var _ = LogTap.on(LogTap.LIBRARY, event -> logged.add(event.getThrown()));
                Doca doca = Doca.open()) {
            CoreApp.start(doca, trace -> noteAndThrow(trace.arg1())).call("trace_range", 0, 5);
            eventually(() -> delivered.equals(CoreApp.numbers(5)));
            eventually(() -> logged.containsAll(failures));
        }
    }

    @Test
    @InOwnJvm
    void whateverAnAppenderThrowsDeliveryGoesOn() {
        try (var _ = LogTap.on(
                        LogTap.KERNEL,
                        event -> noteAndThrow(Long.parseLong(event.getMessage().getFormattedMessage())));
                var _ = LogTap.on(LogTap.LIBRARY, event -> {
                    if (event.getThrown() != null) {
                        throw new LinkageError("The report of the failure fails too.");
                    }
                });
                Doca doca = Doca.open()) {
            CoreApp.start(doca).call("log_range", 0, 5);
            eventually(() -> delivered.equals(CoreApp.numbers(5)));
        }
    }

    @Test
    @InOwnJvm
    void aListenerCanCallFlushAndCloseItsOwnContext() {
        AtomicReference<Dpa> own = new AtomicReference<>();
        CompletableFuture<Long> echoed = new CompletableFuture<>();
        try (Doca doca = Doca.open()) {
            own.set(CoreApp.start(doca, trace -> {
                if (trace.arg1() == 0) {
                    own.get().call("trace_range", 3, 2);
                    long echo = own.get().call("echo", 7);
                    own.get().flushLogs();
                    own.get().close();
                    echoed.complete(echo);
                }
                delivered.add(trace.arg1());
            }));
            own.get().call("trace_range", 0, 3);
            assertThat(Threads.resultOf(echoed)).isEqualTo(7);
            assertThat(doca.tree()).doesNotContain("Dpa");
            eventually(() -> delivered.size() == 5);
            assertThat(delivered).isEqualTo(CoreApp.numbers(5));
        }
    }
}
