package io.github.doca4j.bench;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.github.doca4j.Launch;
import io.github.doca4j.Launched;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.internal.sdk.VariadicFunction;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** The submission of a launch with three arguments to the no-work library, which completes it at once. */
@State(Scope.Thread)
public class LaunchBenchmark extends Context {
    private static final class Downcall {
        static final MethodHandle HANDLE = VariadicFunction.LAUNCH.link(JAVA_LONG, JAVA_LONG, JAVA_INT);
    }

    ReentrantLock lock = new ReentrantLock(true);
    Lock eventLock = new ReentrantLock(true);
    Kernels.Unawaited unawaited = dpa.bind(Kernels.Unawaited.class);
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
    public void checkResults() throws Throwable {
        checkedJni();
        require(counter.get(JAVA_LONG, 0) == 1, "JNI's launch");
        counter.set(JAVA_LONG, 0, 0);
        lockedHandle();
        require(counter.get(JAVA_LONG, 0) == 1, "the handle's launch");
        require(ours().isDone(), "a launch");
    }

    /** It completes on an event from the context's pool, which it first reads to see that the last launch has ended. */
    @Benchmark
    public Launched ours() {
        return kernels.nothing(plain, buffer, second, third);
    }

    /** Like the baselines, it gives the caller nothing to wait on. */
    @Benchmark
    public void unawaited() {
        unawaited.nothing(plain, buffer, second, third);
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

    /** The least that any FFM binding with these locks can cost. */
    @Benchmark
    public void lockedHandle() throws Throwable {
        lock.lock();
        eventLock.lock();
        try {
            var _ = (int)
                    Downcall.HANDLE.invokeExact(pointer, 0L, 0L, pointer, 1L, threads, pointer, pointer, second, third);
        } finally {
            eventLock.unlock();
            lock.unlock();
        }
    }

    @Benchmark
    public void oneLockJni() {
        jni.launchUnderOneLock(jniEvent, threads, pointer, jniBuffer, second, third);
    }
}
