package io.github.doca4j.bench;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.github.doca4j.Launch;
import io.github.doca4j.SyncEvent;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** The submission of a launch with three arguments to the no-work library, which completes it at once. */
@State(Scope.Thread)
public class LaunchBenchmark extends Context {
    int threads = 1;
    Launch plain = Launch.threads(threads);
    SyncEvent event = dpa.newEvent(SyncEvent.Direction.DPA_TO_HOST);
    Launch signalling = plain.thenAdd(event, 1);

    /** An event of the no-work library is just its counter. */
    MemorySegment counter = Arena.global().allocate(Long.BYTES, 64);

    long pointer = counter.address();
    Jni jni = new Jni(pointer);
    Jni.Resource jniEvent = new Jni.Resource(jni, pointer);
    Jni.Resource jniBuffer = new Jni.Resource(jni, buffer.address());

    @Setup
    public void checkResults() {
        checkedJni();
        require(counter.get(JAVA_LONG, 0) == 1, "JNI's launch");
        require(kernels.nothing(plain, buffer, second, third).isDone(), "a launch");
    }

    /** It completes on the event that the context reuses. */
    @Benchmark
    public void ours() {
        kernels.nothing(plain, buffer, second, third);
    }

    /** It also updates an event of the user's, which takes a second launch. */
    @Benchmark
    public void signalling() {
        kernels.nothing(signalling, buffer, second, third);
    }

    @Benchmark
    public void checkedJni() {
        jni.checkedLaunch(jniEvent, threads, pointer, jniBuffer, second, third);
    }

    @Benchmark
    public void oneLockJni() {
        jni.launchUnderOneLock(jniEvent, threads, pointer, jniBuffer, second, third);
    }
}
