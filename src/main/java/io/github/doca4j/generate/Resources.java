package io.github.doca4j.generate;

import static java.util.Objects.requireNonNull;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.Dpa;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.comch.ConsumerCompletion;
import io.github.doca4j.comch.DpaConsumer;
import io.github.doca4j.comch.DpaProducer;
import io.github.doca4j.dpa.AsyncOps;
import io.github.doca4j.dpa.BufferArray;
import io.github.doca4j.dpa.Completion;
import io.github.doca4j.dpa.DeviceHashTable;
import io.github.doca4j.dpa.Mmap;
import io.github.doca4j.dpa.Notification;
import io.github.doca4j.internal.app.CType;
import io.github.doca4j.internal.call.KernelType;
import io.github.doca4j.rdma.Rdma;
import io.github.doca4j.rdma.RemoteEvent;
import io.github.doca4j.verbs.QueuePair;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** The classes whose objects kernels can be given. */
final class Resources {
    /** There is one for each of DOCA's typedefs. */
    private static final List<Class<?>> USUAL = List.of(
            AsyncOps.class,
            BufferArray.class,
            Completion.class,
            ConsumerCompletion.class,
            DeviceBuffer.class,
            DeviceHashTable.class,
            Dpa.class,
            DpaConsumer.class,
            DpaProducer.class,
            Mmap.class,
            Notification.class,
            QueuePair.class,
            Rdma.class,
            RemoteEvent.class,
            SyncEvent.class);

    private Resources() {}

    static Optional<Class<?>> usualFor(CType type) {
        return USUAL.stream()
                .filter(resource ->
                        requireNonNull(KernelType.of(resource)).name().equals(type.handleType()))
                .findFirst();
    }

    /** Finds any such class, usual or not, by its simple name. */
    static Optional<Class<?>> named(String simpleName) {
        return USUAL.stream()
                .<Class<?>>map(usual -> Class.forName(usual.getModule(), usual.getPackageName() + "." + simpleName))
                .filter(Objects::nonNull)
                .filter(type -> KernelType.of(type) != null)
                .findFirst();
    }
}
