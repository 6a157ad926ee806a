package io.github.doca4j.junit;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationTargetException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.InvocationInterceptor.Invocation;

/**
 * Runs the methods of one test outside JUnit's fork-join pool. A worker of that pool which waits for a task, as in a
 * parallel stream, runs other tests meanwhile, and those would wait for the turn that it holds itself.
 */
final class TestThread implements AutoCloseable {
    private volatile @Nullable Thread thread;

    private final ExecutorService executor = Executors.newSingleThreadExecutor(work -> {
        Thread created = Thread.ofPlatform().name("doca4j-test").daemon().unstarted(work);
        thread = created;
        return created;
    });

    /** Returns or throws only once the method has ended. It passes on an interrupt, which is how JUnit times out. */
    <T> T run(Invocation<T> method) throws Throwable {
        Future<T> result = executor.submit(() -> {
            try {
                return method.proceed();
            } catch (Throwable failure) {
                throw new InvocationTargetException(failure);
            }
        });
        while (true) {
            try {
                return result.get();
            } catch (InterruptedException e) {
                requireNonNull(thread).interrupt();
            } catch (ExecutionException e) {
                throw e.getCause() instanceof InvocationTargetException carrier ? carrier.getTargetException() : e;
            }
        }
    }

    @Override
    public void close() {
        executor.shutdown();
    }
}
