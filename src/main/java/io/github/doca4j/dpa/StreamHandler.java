package io.github.doca4j.dpa;

import static java.util.Objects.requireNonNull;

import io.github.doca4j.Resource;
import io.github.doca4j.internal.app.AppImage;
import io.github.doca4j.internal.app.CType;
import java.lang.reflect.RecordComponent;
import java.util.List;

/** What {@code DOCA4J_STREAM_HANDLER} has put in an app for one C function, checked against two records. */
record StreamHandler<Q extends Record, R extends Record>(
        String name, long version, StructType<Q> request, StructType<R> reply) {
    private static final int VERSION = 2;

    static <Q extends Record, R extends Record> StreamHandler<Q, R> find(
            AppImage app, String name, Class<Q> request, Class<R> reply) {
        if (!app.isChecked()) {
            throw new IllegalArgumentException("A stream checks its records against the app's manifest, and "
                    + app.name() + " has none. Build it with Makefile.dpa.");
        }
        List<String> handlers = app.streamHandlers();
        if (!handlers.contains(name)) {
            throw new IllegalArgumentException(
                    "The app %s has no stream handler %s; it has %s. Include <doca4j_stream.h>, and write DOCA4J_STREAM_HANDLER(%s, struct REQUEST, struct REPLY); after the function."
                            .formatted(app.name(), name, handlers.isEmpty() ? "none" : handlers, name));
        }
        CType description = app.struct(AppImage.STREAM_HANDLER + name);
        long version = field(description, "version").size();
        if (version > VERSION) {
            throw new IllegalArgumentException(
                    "The handler %s has version %s of the stream's layout, and this doca4j knows up to %s. Upgrade doca4j, or rebuild the app with this one."
                            .formatted(name, version, VERSION));
        }
        return new StreamHandler<>(
                name, version, match(description, "request", request, name), match(description, "reply", reply, name));
    }

    private static CType field(CType struct, String name) {
        return requireNonNull(struct.field(name)).type();
    }

    private static <T extends Record> StructType<T> match(
            CType description, String role, Class<T> record, String handler) {
        CType struct = field(description, role);
        try {
            StructType<T> type = new StructType<>(struct, record);
            requireNoResource(record);
            return type;
        } catch (IllegalArgumentException mismatch) {
            throw new IllegalArgumentException(
                    "%s cannot be the %s of %s: %s."
                            .formatted(record.getSimpleName(), role, handler, mismatch.getMessage()),
                    mismatch);
        }
    }

    /** Nothing would keep a resource open while its request waits in the ring. */
    private static void requireNoResource(Class<?> type) {
        if (Resource.class.isAssignableFrom(type)) {
            throw new IllegalArgumentException(
                    "it holds a " + type.getSimpleName()
                            + ", and a stream carries only data. Name resources in a DeviceStruct, and make that the stream's localStorage");
        }
        if (type.isArray()) {
            requireNoResource(type.getComponentType());
        } else if (type.isRecord()) {
            for (RecordComponent component : type.getRecordComponents()) {
                requireNoResource(component.getType());
            }
        }
    }

    /** {@return whether its thread reports cycles, which version 1 of the ring has no word for} */
    boolean countsCycles() {
        return version > 1;
    }

    /** {@return the function of its DPA thread} */
    String entry() {
        return AppImage.STREAM_HANDLER + name;
    }
}
