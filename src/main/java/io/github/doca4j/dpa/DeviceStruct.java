package io.github.doca4j.dpa;

import static java.util.Objects.requireNonNull;

import io.github.doca4j.Dpa;
import io.github.doca4j.Resource;
import io.github.doca4j.internal.app.CType;
import io.github.doca4j.internal.call.Codec;
import io.github.doca4j.internal.call.KernelType;
import io.github.doca4j.internal.context.Context;
import io.github.doca4j.internal.context.Heap;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.NodeSpec;
import io.github.doca4j.internal.own.Owned;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.internal.own.Teardown;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * A C struct in the DPA heap, written and read as a record: a thread's argument or local storage, or anything else
 * that a kernel takes by address. The record follows the rules of {@link Dpa#bind}; a null resource is written as 0.
 *
 * <p>It may name resources that are created after the thread which reads it. Closing one of those first stops that
 * thread and waits for launches that were given the struct.
 *
 * @param <R> the record
 */
@KernelType(KernelType.ADDRESS)
public final class DeviceStruct<R extends Record> extends Resource {
    private final Class<? extends R> record;
    private final CType type;
    private final Codec codec;
    /** Guarded by the context's lock. */
    private List<Owned> named = List.of();

    private DeviceStruct(Setup setup, Class<? extends R> record, CType type, Codec codec) {
        super(setup.node(), Heap.allocate(setup, type.size()));
        this.record = record;
        this.type = type;
        this.codec = codec;
    }

    /**
     * Allocates a struct and writes the record to it.
     *
     * @param struct the tag or typedef name in C
     * @throws IllegalArgumentException if the app's manifest has no such struct, or the record does not match it
     */
    public static <R extends Record> DeviceStruct<R> upload(Dpa dpa, String struct, R value) {
        Node context = Internals.node(dpa);
        CType type = Context.of(context).app().struct(struct);
        @SuppressWarnings("unchecked")
        Class<? extends R> record = (Class<? extends R>) value.getClass();
        Codec codec = Codec.of(record, type, type.spelling());
        DeviceStruct<R> created = new NodeSpec("DeviceStruct", List.of(context))
                .touchingNoDevice()
                .create(setup -> new DeviceStruct<>(setup, record, type, codec));
        // The record's accessors are users' code, so they run after the locks of the creation.
        return Teardown.closingOnFailure(created, () -> created.write(value));
    }

    /**
     * Replaces the whole struct, also what kernels have stored in it. The copy is not atomic, and resources that only
     * the old value named are no longer protected from a running thread, so write while its threads are idle.
     */
    public void write(R value) {
        Node node = Internals.node(this);
        MemorySegment bytes = bytes();
        List<Owned> resources = new ArrayList<>();
        codec.write(record.cast(value), bytes, 0, resource -> {
            resources.add(resource);
            return Context.of(node).admit(resource);
        });
        node.run(() -> {
            node.name(resources.stream().map(Internals::node).toList());
            named = resources;
            Heap.write(node, Internals.deviceValue(this), bytes);
        });
    }

    /** {@return what the struct holds now} */
    public R read() {
        Node node = Internals.node(this);
        MemorySegment bytes = bytes();
        List<Owned> resources = node.get(() -> {
            Heap.read(node, Internals.deviceValue(this), bytes);
            return named;
        });
        return record.cast(requireNonNull(codec.read(bytes, 0, resources)));
    }

    private MemorySegment bytes() {
        return MemorySegment.ofArray(new byte[Math.toIntExact(type.size())]);
    }

    @Override
    protected String details() {
        return type + ", " + type.size() + " bytes";
    }
}
