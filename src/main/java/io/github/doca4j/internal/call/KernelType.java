package io.github.doca4j.internal.call;

import static java.util.Map.entry;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The C type that a class of resources is to kernels, and its size. */
public record KernelType(String name, int bytes) {
    /** The type of what lies in the DPA heap. A kernel may also take that as a pointer. */
    static final String ADDRESS = "doca_dpa_dev_uintptr_t";

    private static final String ROOT_PACKAGE = "io.github.doca4j.";

    /** By name, since the classes are in higher layers, and a JVM's first annotation would slow its start by a twentieth. */
    private static final Map<String, KernelType> BY_CLASS = Map.ofEntries(
            entry("DeviceBuffer", new KernelType(ADDRESS, Long.BYTES)),
            entry("Dpa", new KernelType("doca_dpa_dev_t", Long.BYTES)),
            entry("SyncEvent", new KernelType("doca_dpa_dev_sync_event_t", Long.BYTES)),
            entry("comch.ConsumerCompletion", new KernelType("doca_dpa_dev_comch_consumer_completion_t", Long.BYTES)),
            entry("comch.DpaConsumer", new KernelType("doca_dpa_dev_comch_consumer_t", Long.BYTES)),
            entry("comch.DpaProducer", new KernelType("doca_dpa_dev_comch_producer_t", Long.BYTES)),
            entry("dpa.AsyncOps", new KernelType("doca_dpa_dev_async_ops_t", Long.BYTES)),
            entry("dpa.BufferArray", new KernelType("doca_dpa_dev_buf_arr_t", Long.BYTES)),
            entry("dpa.Completion", new KernelType("doca_dpa_dev_completion_t", Long.BYTES)),
            entry("dpa.DeviceHashTable", new KernelType("doca_dpa_dev_hash_table_t", Long.BYTES)),
            entry("dpa.DeviceStruct", new KernelType(ADDRESS, Long.BYTES)),
            entry("dpa.DeviceTable", new KernelType(ADDRESS, Long.BYTES)),
            entry("dpa.Mmap", new KernelType("doca_dpa_dev_mmap_t", Integer.BYTES)),
            entry("dpa.Notification", new KernelType("doca_dpa_dev_notification_completion_t", Long.BYTES)),
            entry("rdma.Rdma", new KernelType("doca_dpa_dev_rdma_t", Long.BYTES)),
            entry("rdma.RemoteEvent", new KernelType("doca_dpa_dev_sync_event_remote_net_t", Long.BYTES)),
            entry("rdma.RemoteMemory", new KernelType("doca_dpa_dev_mmap_t", Integer.BYTES)),
            entry("verbs.QueuePair", new KernelType("doca_dpa_dev_verbs_qp_t", Long.BYTES)));

    /** {@return what kernels take a resource of this class as, or null if they cannot be given one} */
    public static @Nullable KernelType of(Class<?> javaType) {
        for (Class<?> type = javaType; type != null; type = type.getSuperclass()) {
            String name = type.getName();
            KernelType found =
                    name.startsWith(ROOT_PACKAGE) ? BY_CLASS.get(name.substring(ROOT_PACKAGE.length())) : null;
            if (found != null) {
                return found;
            }
        }
        return null;
    }
}
