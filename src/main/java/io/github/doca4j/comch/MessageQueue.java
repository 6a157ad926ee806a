package io.github.doca4j.comch;

import static io.github.doca4j.raw.doca_comch_consumer_h.doca_comch_consumer_cap_get_max_imm_data_len;
import static io.github.doca4j.raw.doca_comch_consumer_h.doca_comch_consumer_cap_get_max_num_tasks;
import static io.github.doca4j.raw.doca_comch_consumer_h.doca_comch_consumer_get_id;
import static io.github.doca4j.raw.doca_comch_consumer_h.doca_comch_consumer_set_imm_data_len;
import static io.github.doca4j.raw.doca_comch_msgq_h.doca_comch_msgq_consumer_create;
import static io.github.doca4j.raw.doca_comch_msgq_h.doca_comch_msgq_create;
import static io.github.doca4j.raw.doca_comch_msgq_h.doca_comch_msgq_producer_create;
import static io.github.doca4j.raw.doca_comch_msgq_h.doca_comch_msgq_set_dpa_consumer;
import static io.github.doca4j.raw.doca_comch_msgq_h.doca_comch_msgq_set_dpa_producer;
import static io.github.doca4j.raw.doca_comch_msgq_h.doca_comch_msgq_set_max_num_consumers;
import static io.github.doca4j.raw.doca_comch_msgq_h.doca_comch_msgq_set_max_num_producers;
import static io.github.doca4j.raw.doca_comch_msgq_h.doca_comch_msgq_start;
import static io.github.doca4j.raw.doca_comch_msgq_h.doca_comch_msgq_stop;

import io.github.doca4j.Dpa;
import io.github.doca4j.Resource;
import io.github.doca4j.internal.base.Sizes;
import io.github.doca4j.internal.net.Devices;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.NodeSpec;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.internal.sdk.Out;
import io.github.doca4j.raw.doca_comch_consumer_h;
import io.github.doca4j.raw.doca_comch_msgq_h;
import io.github.doca4j.raw.doca_comch_producer_h;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/** A {@code doca_comch_msgq} with one producer and one consumer, of which one is on the DPA, while it is set up. */
final class MessageQueue {
    private final Setup setup;
    private final MemorySegment queue;
    final MemorySegment consumer;

    MessageQueue(Setup setup, Dpa dpa, boolean toDpa, int messageBytes) {
        this.setup = setup;
        MemorySegment context = Internals.node(dpa).pointer();
        queue = setup.acquire(
                "doca_comch_msgq_create",
                out -> doca_comch_msgq_create(Internals.node(dpa.device()).pointer(), out),
                "doca_comch_msgq_destroy",
                doca_comch_msgq_h::doca_comch_msgq_destroy);
        setup.check("doca_comch_msgq_set_max_num_consumers", doca_comch_msgq_set_max_num_consumers(queue, 1));
        setup.check("doca_comch_msgq_set_max_num_producers", doca_comch_msgq_set_max_num_producers(queue, 1));
        if (toDpa) {
            setup.check("doca_comch_msgq_set_dpa_consumer", doca_comch_msgq_set_dpa_consumer(queue, context));
        } else {
            setup.check("doca_comch_msgq_set_dpa_producer", doca_comch_msgq_set_dpa_producer(queue, context));
        }
        setup.check("doca_comch_msgq_start", doca_comch_msgq_start(queue));
        setup.onClose("doca_comch_msgq_stop", () -> doca_comch_msgq_stop(queue));
        consumer = setup.acquire(
                "doca_comch_msgq_consumer_create",
                out -> doca_comch_msgq_consumer_create(queue, out),
                "doca_comch_consumer_destroy",
                doca_comch_consumer_h::doca_comch_consumer_destroy);
        setup.check(
                "doca_comch_consumer_set_imm_data_len", doca_comch_consumer_set_imm_data_len(consumer, messageBytes));
    }

    /** Creates the node of a queue. It has a lock of its own, so that messages flow while an RPC runs. */
    static <T> T create(
            String kind, Resource parent, Dpa dpa, int capacity, int messageBytes, Function<Setup, T> build) {
        Devices.withInfo(dpa.device(), info -> {
            Sizes.requireRange(
                    "A queue's capacity",
                    capacity,
                    1,
                    limit(
                            "doca_comch_consumer_cap_get_max_num_tasks",
                            out -> doca_comch_consumer_cap_get_max_num_tasks(info, out)));
            return Sizes.requireRange(
                    "A message's size in bytes",
                    messageBytes,
                    1,
                    limit(
                            "doca_comch_consumer_cap_get_max_imm_data_len",
                            out -> doca_comch_consumer_cap_get_max_imm_data_len(info, out)));
        });
        return new NodeSpec(kind, List.of(Internals.node(parent))).withOwnLock().create(build);
    }

    private static int limit(String function, ToIntFunction<MemorySegment> query) {
        return (int) Math.min(Out.value(function, query), Integer.MAX_VALUE);
    }

    MemorySegment createProducer() {
        return setup.acquire(
                "doca_comch_msgq_producer_create",
                out -> doca_comch_msgq_producer_create(queue, out),
                "doca_comch_producer_destroy",
                doca_comch_producer_h::doca_comch_producer_destroy);
    }

    int consumerId() {
        return (int) setup.out("doca_comch_consumer_get_id", out -> doca_comch_consumer_get_id(consumer, out));
    }
}
