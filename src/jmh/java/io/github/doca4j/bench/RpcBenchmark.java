package io.github.doca4j.bench;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.github.doca4j.internal.sdk.VariadicFunction;
import io.github.doca4j.raw.doca_dpa_h.doca_dpa_rpc;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** One RPC with three arguments, in each way of reaching the no-work library. That never reads its first two pointers. */
@State(Scope.Thread)
public class RpcBenchmark extends Context {
    private static final int WARM_UP_CALLS = 5_000_000;

    private static final class Jextract {
        static final doca_dpa_rpc INVOKER = doca_dpa_rpc.makeInvoker(JAVA_LONG, JAVA_LONG, JAVA_INT);
    }

    private static final class Downcall {
        static final MethodHandle HANDLE = VariadicFunction.RPC.link(JAVA_LONG, JAVA_LONG, JAVA_INT);
    }

    MemorySegment cell = Arena.global().allocate(JAVA_LONG);
    long pointer = cell.address();
    long first = buffer.address();
    Lock lock = new ReentrantLock(true);
    Jni jni = new Jni(pointer);
    Jni.Resource jniBuffer = new Jni.Resource(jni, first);

    @Setup
    public void checkResults() throws Throwable {
        for (long result : new long[] {ours(), bareJni(), checkedJni(), bareHandle(), jna(), jextract()}) {
            require(result == first + second + third, "an RPC");
        }
    }

    /**
     * Has the JIT compile our call while it has a core, as it has with one thread. Starved by two threads, it compiles the
     * parts in another order and inlines less, so the two figures would be of different code.
     */
    @Setup
    public void warmUpInTurn() {
        synchronized (RpcBenchmark.class) {
            for (int i = 0; i < WARM_UP_CALLS; i++) {
                require(ours() == first + second + third, "an RPC");
            }
        }
    }

    @Benchmark
    public long ours() {
        return kernels.sum(buffer, second, third);
    }

    @Benchmark
    public long bareJni() {
        return Jni.bareRpc(pointer, pointer, first, second, third);
    }

    @Benchmark
    public long checkedJni() {
        return jni.checkedRpc(pointer, jniBuffer, second, third);
    }

    /** The downcall inside ours, by itself. */
    @Benchmark
    public long bareHandle() throws Throwable {
        long address = pointer;
        var _ = (int) Downcall.HANDLE.invokeExact(address, address, address, first, second, third);
        return cell.get(JAVA_LONG, 0);
    }

    /** The least that any FFM binding with this lock can cost. */
    @Benchmark
    public long lockedHandle() throws Throwable {
        lock.lock();
        try {
            return bareHandle();
        } finally {
            lock.unlock();
        }
    }

    @Benchmark
    public long jna() {
        Jna.doca_dpa_rpc(pointer, pointer, pointer, first, second, third);
        return cell.get(JAVA_LONG, 0);
    }

    @Benchmark
    public long jextract() {
        Jextract.INVOKER.apply(cell, cell, cell, first, second, third);
        return cell.get(JAVA_LONG, 0);
    }
}
