package io.github.doca4j.packets;

import static io.github.doca4j.raw.doca_verbs_h.DOCA_VERBS_TS_SOURCE_DEFAULT;

import io.github.doca4j.dpa.Completion;
import io.github.doca4j.internal.net.Attributes;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.raw.doca_verbs_h;
import java.lang.foreign.MemorySegment;
import java.util.function.ObjIntConsumer;
import java.util.function.ToIntBiFunction;
import java.util.function.ToIntFunction;

/** DOCA's functions for one direction of Ethernet queues. The two sets differ only in the start of their names. */
record QueueCalls(
        String prefix,
        ToIntFunction<MemorySegment> createSettings,
        ToIntFunction<MemorySegment> destroySettings,
        ToIntBiFunction<MemorySegment, MemorySegment> setDomain,
        ToIntBiFunction<MemorySegment, Integer> setDepth,
        ToIntBiFunction<MemorySegment, Integer> setSegments,
        ToIntBiFunction<MemorySegment, Short> setId,
        ToIntBiFunction<MemorySegment, MemorySegment> setDpa,
        ToIntBiFunction<MemorySegment, MemorySegment> setCompletion,
        ToIntBiFunction<MemorySegment, Byte> setClock,
        ToIntBiFunction<MemorySegment, Byte> setExternalDatapath,
        ToIntBiFunction<MemorySegment, Integer> setUserIndex,
        WithOutput create,
        ToIntFunction<MemorySegment> destroy,
        WithOutput getHandle) {

    interface WithOutput {
        int call(MemorySegment first, MemorySegment second, MemorySegment out);
    }

    static final QueueCalls RECEIVE = new QueueCalls(
            "doca_verbs_eth_rq",
            doca_verbs_h::doca_verbs_eth_rq_init_attr_create,
            doca_verbs_h::doca_verbs_eth_rq_init_attr_destroy,
            doca_verbs_h::doca_verbs_eth_rq_init_attr_set_pd,
            doca_verbs_h::doca_verbs_eth_rq_init_attr_set_wr_num,
            doca_verbs_h::doca_verbs_eth_rq_init_attr_set_max_sges,
            doca_verbs_h::doca_verbs_eth_rq_init_attr_set_queue_id,
            doca_verbs_h::doca_verbs_eth_rq_init_attr_set_dpa,
            doca_verbs_h::doca_verbs_eth_rq_init_attr_set_dpa_completion,
            doca_verbs_h::doca_verbs_eth_rq_init_attr_set_ts_source_type,
            doca_verbs_h::doca_verbs_eth_rq_init_attr_set_external_datapath_en,
            doca_verbs_h::doca_verbs_eth_rq_init_attr_set_user_index,
            doca_verbs_h::doca_verbs_eth_rq_create,
            doca_verbs_h::doca_verbs_eth_rq_destroy,
            doca_verbs_h::doca_verbs_eth_rq_get_dpa_handle);

    static final QueueCalls SEND = new QueueCalls(
            "doca_verbs_eth_sq",
            doca_verbs_h::doca_verbs_eth_sq_init_attr_create,
            doca_verbs_h::doca_verbs_eth_sq_init_attr_destroy,
            doca_verbs_h::doca_verbs_eth_sq_init_attr_set_pd,
            doca_verbs_h::doca_verbs_eth_sq_init_attr_set_wr_num,
            doca_verbs_h::doca_verbs_eth_sq_init_attr_set_max_sges,
            doca_verbs_h::doca_verbs_eth_sq_init_attr_set_queue_id,
            doca_verbs_h::doca_verbs_eth_sq_init_attr_set_dpa,
            doca_verbs_h::doca_verbs_eth_sq_init_attr_set_dpa_completion,
            doca_verbs_h::doca_verbs_eth_sq_init_attr_set_ts_source_type,
            doca_verbs_h::doca_verbs_eth_sq_init_attr_set_external_datapath_en,
            doca_verbs_h::doca_verbs_eth_sq_init_attr_set_user_index,
            doca_verbs_h::doca_verbs_eth_sq_create,
            doca_verbs_h::doca_verbs_eth_sq_destroy,
            doca_verbs_h::doca_verbs_eth_sq_get_dpa_handle);

    /** Creates the queue of a node, and returns its handle for kernels. */
    long acquire(Setup setup, EthernetPort.Domain domain, Completion completion, short id, int depth, int userIndex) {
        MemorySegment dpa = Internals.node(completion.dpa()).pointer();
        try (Attributes settings =
                new Attributes(setup.node(), prefix + "_init_attr", createSettings, destroySettings)) {
            MemorySegment to = settings.pointer();
            ObjIntConsumer<String> set = (name, code) -> setup.check(prefix + "_init_attr_set_" + name, code);
            set.accept("pd", setDomain.applyAsInt(to, domain.node().pointer()));
            set.accept("wr_num", setDepth.applyAsInt(to, depth));
            set.accept("max_sges", setSegments.applyAsInt(to, 1));
            set.accept("queue_id", setId.applyAsInt(to, id));
            set.accept("dpa", setDpa.applyAsInt(to, dpa));
            set.accept(
                    "dpa_completion",
                    setCompletion.applyAsInt(to, Internals.node(completion).pointer()));
            set.accept("ts_source_type", setClock.applyAsInt(to, (byte) DOCA_VERBS_TS_SOURCE_DEFAULT()));
            set.accept("external_datapath_en", setExternalDatapath.applyAsInt(to, (byte) 1));
            // NVIDIA's samples leave this call out, so it is made only when it is wanted.
            if (userIndex != 0) {
                set.accept("user_index", setUserIndex.applyAsInt(to, userIndex));
            }
            setup.acquire(
                    prefix + "_create", out -> create.call(domain.context(), to, out), prefix + "_destroy", destroy);
        }
        return setup.out(prefix + "_get_dpa_handle", out -> getHandle.call(setup.pointer(), dpa, out));
    }
}
