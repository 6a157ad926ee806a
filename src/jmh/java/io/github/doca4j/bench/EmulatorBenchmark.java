package io.github.doca4j.bench;

import io.github.doca4j.Launch;
import java.lang.foreign.MemorySegment;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** Whole operations on the emulator. {@code client.c} does the same from C. */
@State(Scope.Thread)
public class EmulatorBenchmark extends Context {
    Launch launch = Launch.threads(1);
    MemorySegment host = doca.allocate(COPY_BYTES, 4096);

    @Benchmark
    public long rpc() {
        return kernels.sum(buffer, second, third);
    }

    @Benchmark
    public void roundTrip() {
        kernels.nothing(launch, buffer, second, third).await(TIMEOUT);
    }

    @Benchmark
    public void copy() {
        buffer.write(0, host);
        buffer.read(0, host);
    }
}
