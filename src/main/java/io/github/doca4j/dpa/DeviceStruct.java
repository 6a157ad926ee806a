package io.github.doca4j.dpa;

import io.github.doca4j.Dpa;
import io.github.doca4j.Resource;
import io.github.doca4j.internal.call.KernelType;
import io.github.doca4j.internal.call.PassedAs;
import io.github.doca4j.internal.context.Heap;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.NodeSpec;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.internal.own.Teardown;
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
@PassedAs(KernelType.ADDRESS)
public final class DeviceStruct<R extends Record> extends Resource {
    private final StructType<R> type;
    private final StructArray<R> content;

    private DeviceStruct(Setup setup, StructType<R> type) {
        super(setup.node(), Heap.allocate(setup, type.byteSize()));
        this.type = type;
        content = new StructArray<>(type, this, 1);
    }

    /**
     * Allocates a struct of zeros, for a record that can only be made later.
     *
     * @param struct the tag or typedef name in C
     * @throws IllegalArgumentException if the app's manifest has no such struct, or the record does not match it
     */
    public static <R extends Record> DeviceStruct<R> allocate(Dpa dpa, String struct, Class<R> record) {
        DeviceStruct<R> created = create(dpa, struct, record);
        return Teardown.closingOnFailure(
                created,
                () -> Heap.write(Internals.node(created), Internals.deviceValue(created), created.type.zeros(1)));
    }

    /**
     * Allocates a struct and writes the record to it.
     *
     * @param struct the tag or typedef name in C
     * @throws IllegalArgumentException if the app's manifest has no such struct, or the record does not match it
     */
    public static <R extends Record> DeviceStruct<R> upload(Dpa dpa, String struct, R value) {
        @SuppressWarnings("unchecked")
        DeviceStruct<R> created = create(dpa, struct, (Class<R>) value.getClass());
        // The record's accessors are users' code, so they run after the locks of the creation.
        return Teardown.closingOnFailure(created, () -> created.write(value));
    }

    private static <R extends Record> DeviceStruct<R> create(Dpa dpa, String struct, Class<R> record) {
        StructType<R> type = new StructType<>(dpa, struct, record);
        return new NodeSpec("DeviceStruct", List.of(Internals.node(dpa)))
                .touchingNoDevice()
                .create(setup -> new DeviceStruct<>(setup, type));
    }

    /**
     * Replaces the whole struct, also what kernels have stored in it. The copy is not atomic, and resources that only
     * the old value named are no longer protected from a running thread, so write while its threads are idle.
     */
    public void write(R value) {
        content.set(0, value);
    }

    /** {@return what the struct holds now} */
    public R read() {
        return content.get(0);
    }

    @Override
    protected String details() {
        return type + ", " + type.byteSize() + " bytes";
    }
}
