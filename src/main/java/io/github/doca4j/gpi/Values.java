package io.github.doca4j.gpi;

import static java.util.stream.Collectors.joining;

import io.github.doca4j.internal.gpi.GpiCalls;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.internal.sdk.Out;
import io.github.doca4j.internal.sdk.Status;
import java.lang.foreign.MemorySegment;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.ToIntBiFunction;

/** The values that have been asked for, by the names of their C setters. Immutable. */
record Values(Map<String, Long> bySetter) {
    static final Values NONE = new Values(Map.of());

    Values with(String setter, long value) {
        if (value < 0) {
            throw new IllegalArgumentException(setter + " cannot be negative: " + value + ".");
        }
        Map<String, Long> all = new LinkedHashMap<>(bySetter);
        all.put(setter, value);
        return new Values(Collections.unmodifiableMap(all));
    }

    Values with(String setter, boolean enabled) {
        return with(setter, enabled ? 1 : 0);
    }

    void apply(GpiCalls calls, String type, MemorySegment object) {
        bySetter.forEach((setter, value) -> {
            String function = type + "_set_" + setter;
            check(function, calls.call(function, object, value));
        });
    }

    /** GPI has no capability query, so a failure quotes what was asked for. */
    void check(String function, int code) {
        if (code != 0) {
            throw Status.failure(
                    function,
                    code,
                    "Asked for: " + this
                            + ". GPI publishes no limits; try smaller values, or set those left to its defaults.");
        }
    }

    /**
     * Creates the node's object from an attribute object. That lasts as long as the node, since nothing says that it
     * may go sooner.
     */
    MemorySegment create(
            Setup setup, GpiCalls calls, String type, ToIntBiFunction<MemorySegment, MemorySegment> createFrom) {
        String attributeType = type + "_attr";
        MemorySegment attributes = setup.acquire(
                attributeType + "_create",
                out -> calls.call(attributeType + "_create", out),
                attributeType + "_destroy",
                made -> calls.call(attributeType + "_destroy", made));
        apply(calls, attributeType, attributes);
        return MemorySegment.ofAddress(
                Out.value(type + "_create", out -> createFrom.applyAsInt(attributes, out), this::check));
    }

    @Override
    public String toString() {
        return bySetter.isEmpty()
                ? "defaults"
                : bySetter.entrySet().stream().map(Object::toString).collect(joining(", "));
    }
}
