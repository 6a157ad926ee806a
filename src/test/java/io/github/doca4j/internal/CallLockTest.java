package io.github.doca4j.internal;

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

class CallLockTest {
    private final CallLock lock = new CallLock();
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
                    lock.run(this::countSlowly);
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
        assertThat(elsewhere(() -> lock.tryLock(Deadline.after(BRIEFLY)))).isFalse();
        lock.unlock();
        assertThat(elsewhere(() -> lock.tryLock())).isTrue();
        assertThatThrownBy(lock::unlock).isInstanceOf(IllegalMonitorStateException.class);
    }

    @Test
    void aMarkExcludesOthersAndASecondMarkButNotPlainLocking() {
        assertThat(lock.lockMarked()).isTrue();
        assertThat(lock.lockMarked()).isFalse();
        assertThat(lock.get(lock::isMarked)).isTrue();
        assertThat(elsewhere(() -> lock.tryLock())).isFalse();
        lock.unlockMarked();
        assertThat(lock.isMarked()).isFalse();
        assertThat(elsewhere(() -> lock.tryLock())).isTrue();
    }

    @Test
    void aHolderKeepsTheLockWhenItsMarkEnds() {
        lock.lock();
        assertThat(lock.lockMarked()).isTrue();
        lock.unlockMarked();
        assertThat(lock.isMarked()).isFalse();
        assertThat(elsewhere(() -> lock.tryLock())).isFalse();
        lock.unlock();
        assertThat(elsewhere(() -> lock.tryLock())).isTrue();
    }

    @Test
    void aThreadThatWaitedForTheLockMarksItToo() {
        CompletableFuture<Boolean> marked = new CompletableFuture<>();
        lock.lockMarked();
        Thread waiter = Thread.ofPlatform().start(() -> marked.complete(lock.lockMarked() && !lock.lockMarked()));
        eventually(() -> waiter.getState() == Thread.State.TIMED_WAITING);
        lock.unlockMarked();
        assertThat(marked.join()).isTrue();
    }

    @Test
    void anInterruptedThreadWaitsOnAndKeepsItsStatus() {
        CompletableFuture<Boolean> status = new CompletableFuture<>();
        lock.lock();
        Thread waiter = Thread.ofPlatform().start(() -> status.complete(lock.get(Thread::interrupted)));
        eventually(() -> waiter.getState() == Thread.State.TIMED_WAITING);
        waiter.interrupt();
        eventually(() -> !waiter.isInterrupted());
        assertThat(status).isNotDone();
        lock.unlock();
        assertThat(status.join()).isTrue();
    }
}
