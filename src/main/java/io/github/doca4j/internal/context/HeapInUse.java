package io.github.doca4j.internal.context;

import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_mem_free;

import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Setup;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Keeps the heap memory of closed resources from being freed while a DPA thread may still use it. A close stops the
 * threads that name a resource, but any running thread may have been given its address as a number, or may be in a run
 * that has read an earlier version of a struct. For the holder of the context's lock.
 */
public final class HeapInUse {
    /** @param threads how many threads had been started when it was closed; later ones never had it */
    private record Block(long address, long byteSize, long threads, long closedAt) {}

    private final Context context;

    /** The threads that have been started and not stopped, oldest first, each with the number of those before it. */
    private final SequencedMap<Node, Long> liveThreads = new LinkedHashMap<>();

    private long startedThreads;

    /** Blocks whose address the program has taken, oldest first. They stay until those threads have stopped. */
    private final Deque<Block> exposed = new ArrayDeque<>();

    /** Blocks that a struct has named before it was overwritten. They stay for one run at most, which the watchdog bounds. */
    private final Deque<Block> onceNamed = new ArrayDeque<>();

    private final AtomicLong bytes = new AtomicLong();

    HeapInUse(Context context, Setup setup) {
        this.context = context;
        setup.onCloseUnlessFaulted("doca_dpa_mem_free", this::freeUnused);
    }

    /** {@return the bytes that are allocated, those of closed resources included until they are freed} It needs no lock. */
    public long bytes() {
        return context.base().isAlive() ? bytes.get() : 0;
    }

    /** Records an allocation, or with a negative size that the memory has been freed. */
    public void count(long byteSize) {
        bytes.addAndGet(byteSize);
    }

    public void noteStarted(Node thread) {
        liveThreads.put(thread, startedThreads++);
    }

    /** A block that DOCA refuses to free now is tried again later, and the context's close reports a lasting refusal. */
    public void noteStopped(Node thread) {
        if (liveThreads.remove(thread) != null) {
            var _ = freeUnused();
        }
    }

    /** Frees the memory of a node, now or once no thread can use it, and returns DOCA's status. */
    int free(Node node, long address, long byteSize) {
        if (liveThreads.isEmpty() || !node.mayBeUsedUnnamed()) {
            return free(address, byteSize);
        }
        (node.isExposed() ? exposed : onceNamed).add(new Block(address, byteSize, startedThreads, System.nanoTime()));
        return 0;
    }

    /** What device code may still reach goes with the context. */
    private int free(long address, long byteSize) {
        if (context.isEndingUnderWork() || context.faults().hasFaulted()) {
            return 0;
        }
        int code = doca_dpa_mem_free(context.base().pointer(), address);
        if (code == 0) {
            count(-byteSize);
        }
        return code;
    }

    /** {@return DOCA's status for the first block that it refuses, or 0} */
    int freeUnused() {
        int code = freeWhile(exposed, this::hasOutlivedItsThreads);
        return code != 0
                ? code
                : freeWhile(onceNamed, block -> hasOutlivedItsThreads(block) || hasOutlivedOneRun(block));
    }

    private int freeWhile(Deque<Block> blocks, Predicate<Block> isUnused) {
        for (; !blocks.isEmpty() && isUnused.test(blocks.getFirst()); blocks.removeFirst()) {
            int code = free(blocks.getFirst().address, blocks.getFirst().byteSize);
            if (code != 0) {
                return code;
            }
        }
        return 0;
    }

    private boolean hasOutlivedItsThreads(Block block) {
        return liveThreads.isEmpty() || liveThreads.firstEntry().getValue() >= block.threads;
    }

    private boolean hasOutlivedOneRun(Block block) {
        Duration watchdog = context.maxKernelRunTime();
        return watchdog.isPositive()
                && Duration.ofNanos(System.nanoTime() - block.closedAt).compareTo(watchdog) > 0;
    }

    /** {@return what it keeps and why, for a failed allocation, or an empty string} */
    String explain() {
        long kept = Stream.concat(exposed.stream(), onceNamed.stream())
                .mapToLong(Block::byteSize)
                .sum();
        return kept == 0 || liveThreads.isEmpty()
                ? ""
                : "Closed buffers still hold %s bytes, because %s may know their addresses. Stop that thread, or pass buffers themselves in place of their address()."
                        .formatted(kept, liveThreads.firstEntry().getKey());
    }
}
