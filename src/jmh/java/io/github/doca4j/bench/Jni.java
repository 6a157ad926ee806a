package io.github.doca4j.bench;

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * A hand-written JNI binding of one context. Its checked calls take a lock like doca4j's, refuse a closed or faulted context
 * and a closed or foreign buffer, and throw on a bad status.
 */
final class Jni {
    static {
        System.load(Built.file("libjni_baseline.so").toString());
    }

    private final Lock lock = new ReentrantLock(true);
    /** Apart from the context's, as in doca4j, so that an RPC never holds up a wait. */
    private final Lock eventLock = new ReentrantLock(true);

    private final long dpa;
    volatile boolean closed;
    volatile boolean faulted;

    /** A buffer or an event. */
    static final class Resource {
        private final Jni owner;
        private final long pointer;
        volatile boolean closed;

        Resource(Jni owner, long pointer) {
            this.owner = owner;
            this.pointer = pointer;
        }
    }

    Jni(long dpa) {
        this.dpa = dpa;
    }

    static native long bareRpc(long dpa, long function, long first, long second, int third);

    private static native long rpc(long dpa, long function, long first, long second, int third);

    private static native void launch(
            long dpa, long event, int threads, long function, long first, long second, int third);

    long checkedRpc(long function, Resource first, long second, int third) {
        lock.lock();
        try {
            return rpc(context(), function, admit(first), second, third);
        } finally {
            lock.unlock();
        }
    }

    void checkedLaunch(Resource event, int threads, long function, Resource first, long second, int third) {
        lock.lock();
        eventLock.lock();
        try {
            launch(context(), admit(event), threads, function, admit(first), second, third);
        } finally {
            eventLock.unlock();
            lock.unlock();
        }
    }

    /** For a program in which no other thread reads the event. */
    void launchUnderOneLock(Resource event, int threads, long function, Resource first, long second, int third) {
        lock.lock();
        try {
            launch(context(), admit(event), threads, function, admit(first), second, third);
        } finally {
            lock.unlock();
        }
    }

    private long context() {
        if (closed || faulted) {
            throw new IllegalStateException("The context is closed or has faulted.");
        }
        return dpa;
    }

    private long admit(Resource resource) {
        if (resource.closed || resource.owner != this) {
            throw new IllegalStateException("The resource is closed or belongs to another context.");
        }
        return resource.pointer;
    }
}
