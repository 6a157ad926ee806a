package io.github.doca4j.dpa;

import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_thread_group_create;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_thread_group_set_thread;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_thread_group_start;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_thread_group_stop;

import io.github.doca4j.Resource;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.raw.doca_dpa_h;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.Stream;

/**
 * Threads that know their rank and their number, as those of a launch do. Closing the group closes them, and closing
 * one of them stops the others. The group closes with the last of them.
 */
public final class DpaThreadGroup extends Resource {
    private final List<DpaThread> threads;

    private DpaThreadGroup(Node node, List<DpaThread> threads) {
        super(node, 0);
        this.threads = threads;
    }

    /** Starts a thread from each builder, with its position as its rank. All must be of one context. */
    public static DpaThreadGroup start(List<DpaThread.Builder> members) {
        List<DpaThread.Builder> builders = List.copyOf(members);
        if (builders.stream().map(builder -> builder.dpa).distinct().count() != 1) {
            throw new IllegalArgumentException("A group needs one or more threads, all of one context.");
        }
        Node context = Internals.node(builders.getFirst().dpa);
        return Setup.create("DpaThreadGroup", List.of(context), whole -> {
            List<DpaThread> threads = builders.stream()
                    .map(builder -> DpaThread.create(builder, whole.node()))
                    .toList();
            // DOCA's group refers to its threads, so it is a node of its own that goes before them.
            var _ = Setup.create(
                    "ranks",
                    threads.stream().map(Internals::node).toList(),
                    ranks -> assignRanks(ranks, context.pointer(), threads));
            whole.node().closeWithLastDependent();
            return new DpaThreadGroup(whole.node(), threads);
        });
    }

    private static Node assignRanks(Setup setup, MemorySegment dpa, List<DpaThread> threads) {
        MemorySegment group = setup.acquire(
                "doca_dpa_thread_group_create",
                out -> doca_dpa_thread_group_create(dpa, threads.size(), out),
                "doca_dpa_thread_group_destroy",
                doca_dpa_h::doca_dpa_thread_group_destroy);
        for (int rank = 0; rank < threads.size(); rank++) {
            setup.check(
                    "doca_dpa_thread_group_set_thread",
                    doca_dpa_thread_group_set_thread(
                            group, Internals.node(threads.get(rank)).pointer(), rank));
        }
        threads.forEach(thread -> thread.start(Stream.of(setup.node())));
        setup.check("doca_dpa_thread_group_start", doca_dpa_thread_group_start(group));
        setup.onCloseStop("doca_dpa_thread_group_stop", () -> doca_dpa_thread_group_stop(group));
        return setup.node();
    }

    /** {@return the threads, by rank} Each needs its own trigger and {@link DpaThread#run}. */
    public List<DpaThread> threads() {
        return threads;
    }

    @Override
    protected String details() {
        return threads.size() + " threads";
    }
}
