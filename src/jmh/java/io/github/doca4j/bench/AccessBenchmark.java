package io.github.doca4j.bench;

import io.github.doca4j.SyncEvent;
import java.lang.foreign.MemorySegment;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** The host's access to events and buffers, on the no-work library. */
@State(Scope.Thread)
public class AccessBenchmark extends Context {
    SyncEvent event = dpa.newEvent(SyncEvent.Direction.HOST_TO_DPA);
    MemorySegment host = doca.allocate(Long.BYTES);

    @Benchmark
    public long eventSetAndGet() {
        event.set(second);
        return event.get();
    }

    @Benchmark
    public void copyUpAndDown() {
        buffer.write(0, host);
        buffer.read(0, host);
    }
}
