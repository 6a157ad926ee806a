package io.github.doca4j.internal.base;

import static io.github.doca4j.testing.DpaTest.BRIEFLY;
import static io.github.doca4j.testing.DpaTest.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

@SuppressWarnings("LockNotBeforeTry") // Each test has a lock of its own, and shows what holding it does.
class ContextLockTest {
    private final ContextLock lock = new ContextLock();
    private long count;

    private static <T> T elsewhere(Supplier<T> action) {
        return CompletableFuture.supplyAsync(action, Thread::startVirtualThread).join();
    }

    @Test
    void excludesPlatformAndVirtualThreads() throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            Thread.Builder kind = i % 2 == 0 ? Thread.ofPlatform() : Thread.ofVirtual();
            threads.add(kind.start(() -> {
                for (int round = 0; round < 50_000; round++) {
                    Locks.run(lock, this::countSlowly);
                }
            }));
        }
        for (Thread thread : threads) {
            thread.join();
        }
        assertThat(count).isEqualTo(400_000);
    }

    private void countSlowly() {
        long before = count;
        if (before % 1000 == 0) {
            LockSupport.parkNanos(1000);
        }
        count = before + 1;
    }

    @Test
    void isHeldUntilItsOwnerHasUnlockedAsOftenAsItLocked() {
        lock.lock();
        lock.lock();
        lock.unlock();
        assertThat(elsewhere(() -> Deadline.after(BRIEFLY).lock(lock))).isFalse();
        lock.unlock();
        assertThat(elsewhere(() -> lock.tryLock())).isTrue();
        assertThatThrownBy(lock::unlock).isInstanceOf(IllegalMonitorStateException.class);
    }

    @Test
    void tellsWhatItIsHeldForUntilItIsReleased() {
        lock.lockFor("spin");
        assertThat(Locks.get(lock, lock::purpose)).contains("spin");
        lock.unlock();
        assertThat(lock.purpose()).isEmpty();
        assertThat(Locks.get(lock, lock::purpose)).isEmpty();
    }

    @Test
    void aThreadThatHasWaitedLongCannotBeOvertaken() throws InterruptedException {
        lock.lock();
        Thread waiter = Thread.ofVirtual().start(lock::lock);
        eventually(() -> waiter.getState() == Thread.State.TIMED_WAITING);
        Thread.sleep(BRIEFLY);
        lock.unlock();
        assertThat(lock.tryLock()).isFalse();
        waiter.join();
    }

    @Test
    void anInterruptedThreadWaitsOnAndKeepsItsStatus() {
        CompletableFuture<Boolean> status = new CompletableFuture<>();
        lock.lock();
        Thread waiter = Thread.ofPlatform().start(() -> status.complete(Locks.get(lock, Thread::interrupted)));
        eventually(() -> waiter.getState() == Thread.State.TIMED_WAITING);
        waiter.interrupt();
        eventually(() -> !waiter.isInterrupted());
        assertThat(status).isNotDone();
        lock.unlock();
        assertThat(status.join()).isTrue();
    }
}
