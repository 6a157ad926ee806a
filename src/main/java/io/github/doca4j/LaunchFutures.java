package io.github.doca4j;

import io.github.doca4j.internal.Deadline;
import io.github.doca4j.internal.Family;
import java.util.HashSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;

/** Completes the futures of launches. One thread polls for all of them, and ends when none is left. */
final class LaunchFutures {
    private record Watch(Launched launch, CompletableFuture<Void> future) {}

    private static final Queue<Watch> WATCHES = new ConcurrentLinkedQueue<>();
    private static final AtomicBoolean POLLING = new AtomicBoolean();

    private LaunchFutures() {}

    static CompletableFuture<Void> watch(Launched launch) {
        if (launch.isDone()) {
            return CompletableFuture.completedFuture(null);
        }
        Watch watch = new Watch(launch, new CompletableFuture<>());
        WATCHES.add(watch);
        if (POLLING.compareAndSet(false, true)) {
            Thread.ofPlatform().daemon().name("doca4j-futures").start(LaunchFutures::poll);
        }
        return watch.future;
    }

    private static void poll() {
        do {
            for (Deadline quiet = Deadline.never(); !WATCHES.isEmpty(); quiet.pause()) {
                Set<Family> checked = new HashSet<>();
                if (WATCHES.removeIf(watch -> settle(watch, checked))) {
                    quiet = Deadline.never();
                }
            }
            POLLING.set(false);
        } while (!WATCHES.isEmpty() && POLLING.compareAndSet(false, true));
    }

    /** Each future completes in a thread of its own, so that a slow callback delays no other. */
    private static boolean settle(Watch watch, Set<Family> checked) {
        Family family = watch.launch.family();
        try {
            boolean faulted = checked.add(family) ? family.pollFault() : family.hasFaulted();
            if (watch.launch.isDone()) {
                Thread.startVirtualThread(() -> watch.future.complete(null));
                return true;
            }
            if (faulted) {
                family.requireHealthy();
            }
            return watch.future.isDone();
        } catch (RuntimeException failure) {
            Thread.startVirtualThread(() -> watch.future.completeExceptionally(failure));
            return true;
        }
    }
}
