package io.github.doca4j.testing;

import io.github.doca4j.DeviceTrace;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** A trace listener that takes its time over each record, until it is released or closed. */
public final class HeldListener implements Consumer<DeviceTrace>, AutoCloseable {
    private final Duration eachRecord;
    private final CountDownLatch released = new CountDownLatch(1);
    private final AtomicInteger begun = new AtomicInteger();
    private final List<Long> finished = new CopyOnWriteArrayList<>();

    public HeldListener(Duration eachRecord) {
        this.eachRecord = eachRecord;
    }

    /** Outlasts any wait of a test, and still ends if the test's own thread is the one that it holds. */
    public static HeldListener stuck() {
        return new HeldListener(DpaTest.SOON.multipliedBy(2));
    }

    @Override
    public void accept(DeviceTrace trace) {
        begun.incrementAndGet();
        Threads.await(released, eachRecord);
        finished.add(trace.arg1());
    }

    public void awaitFirstRecord() {
        DpaTest.eventually(() -> begun.get() > 0);
    }

    /** Returns the first argument of each record that it is done with. */
    public List<Long> finished() {
        return finished;
    }

    public void release() {
        released.countDown();
    }

    @Override
    public void close() {
        release();
    }
}
