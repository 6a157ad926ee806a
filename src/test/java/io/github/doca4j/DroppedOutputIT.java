package io.github.doca4j;

import static io.github.doca4j.testing.DpaTest.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.testing.Child;
import io.github.doca4j.testing.InOwnJvm;
import io.github.doca4j.testing.LogTap;
import io.github.doca4j.testing.Threads;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.LogEvent;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

/** A kernel writes several times as much as is kept, while nothing can be delivered. */
@EnabledIf("io.github.doca4j.emulator.Emulator#isInUse")
class DroppedOutputIT {
    private static final Pattern DROPPED = Pattern.compile("Dropped (\\d+) ");
    private static final long KEPT_BYTES = 16 << 20;
    private static final long WRITTEN_BYTES = 3 * KEPT_BYTES;
    /** Disk is given back in large steps, and a reader has a chunk in hand. */
    private static final long SLACK_BYTES = 8 << 20;

    private static final int RECORDS_PER_RPC = 20_000;

    private final CountDownLatch released = new CountDownLatch(1);
    private final AtomicLong delivered = new AtomicLong();
    private final AtomicLong dropped = new AtomicLong();
    private final AtomicLong lastNumber = new AtomicLong(-1);
    private final AtomicLong outOfOrder = new AtomicLong();

    @Test
    @InOwnJvm("-Xmx128m")
    void tracesAreDeliveredOrCountedAsDropped() {
        flood("trace_range", 100);
    }

    @Test
    @InOwnJvm("-Xmx128m")
    void logLinesAreDeliveredOrCountedAsDropped() {
        flood("log_range", 200);
    }

    private void flood(String rpc, int leastRecordBytes) {
        try (var _ = LogTap.on(LogTap.LIBRARY, this::countDropped);
                var _ = LogTap.on(
                        LogTap.KERNEL,
                        line -> deliver(Long.parseLong(line.getMessage().getFormattedMessage())));
                Doca doca = Doca.open()) {
            Dpa dpa = CoreApp.start(doca, trace -> deliver(trace.arg1()));
            long rpcs = WRITTEN_BYTES / leastRecordBytes / RECORDS_PER_RPC;
            try {
                for (long i = 0; i < rpcs; i++) {
                    dpa.call(rpc, i * RECORDS_PER_RPC, RECORDS_PER_RPC);
                }
                eventually(() -> bytesOnDisk(dpa) < KEPT_BYTES + SLACK_BYTES);
            } finally {
                released.countDown();
            }
            long written = rpcs * RECORDS_PER_RPC;
            eventually(() -> delivered.get() + dropped.get() >= written);
            dpa.close();
            assertThat(delivered.get() + dropped.get()).isEqualTo(written);
            assertThat(delivered).hasPositiveValue();
            assertThat(dropped).hasPositiveValue();
            assertThat(outOfOrder).hasValue(0);
        }
    }

    private void deliver(long number) {
        Threads.await(released, Duration.ofMinutes(1));
        if (lastNumber.getAndSet(number) >= number) {
            outOfOrder.incrementAndGet();
        }
        delivered.incrementAndGet();
    }

    private void countDropped(LogEvent event) {
        Matcher warning = DROPPED.matcher(event.getMessage().getFormattedMessage());
        if (event.getLevel().equals(Level.WARN) && warning.lookingAt()) {
            dropped.addAndGet(Long.parseLong(warning.group(1)));
        }
    }

    private static long bytesOnDisk(Dpa dpa) {
        String usage = Child.of("du", "-sB1", dpa.outputDirectory()).succeed();
        return Long.parseLong(usage.substring(0, usage.indexOf('\t')));
    }
}
