package io.github.doca4j;

import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_resources_get_eu_groups;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_resources_get_eus;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.github.doca4j.internal.load.Loader;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.NodeSpec;
import io.github.doca4j.raw.doca_dpa_h;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToIntBiFunction;

/**
 * The execution units and groups that a context's thread affinities must stay within (DOCA 3.6). The prototype of the
 * C constructor is not public, so doca4j can only adopt an object that native code has made.
 */
public final class ValidationResources extends Resource {
    private ValidationResources(Node node) {
        super(node, 0);
    }

    /**
     * Takes over a {@code struct doca_dpa_resources *}, and destroys it after the contexts that use it. <b>Any other
     * pointer can crash the JVM.</b>
     */
    public static ValidationResources adoptUnchecked(Scope scope, MemorySegment pointer) {
        if (!pointer.isNative() || pointer.address() == 0) {
            throw new IllegalArgumentException("The pointer to the resources is null or not native.");
        }
        var _ = Loader.libraries().require("doca_dpa_resources_destroy");
        return new NodeSpec("ValidationResources", List.of(Internals.node(scope)))
                .withOwnLock()
                .create(setup -> {
                    setup.adopt(
                            MemorySegment.ofAddress(pointer.address()),
                            "doca_dpa_resources_destroy",
                            doca_dpa_h::doca_dpa_resources_destroy);
                    return new ValidationResources(setup.node());
                });
    }

    /** {@return the ids of the execution units} */
    public List<Integer> executionUnits() {
        long count = Internals.node(this)
                .query("doca_dpa_resources_get_num_eus", doca_dpa_h::doca_dpa_resources_get_num_eus);
        return ids(
                count, "doca_dpa_resources_get_eus", (own, ids) -> doca_dpa_resources_get_eus(own, (int) count, ids));
    }

    /** {@return the ids of the execution-unit groups} */
    public List<Integer> executionUnitGroups() {
        long count = Internals.node(this)
                .query("doca_dpa_resources_get_num_eu_groups", doca_dpa_h::doca_dpa_resources_get_num_eu_groups);
        return ids(
                count,
                "doca_dpa_resources_get_eu_groups",
                (own, ids) -> doca_dpa_resources_get_eu_groups(own, (int) count, ids));
    }

    private List<Integer> ids(long count, String function, ToIntBiFunction<MemorySegment, MemorySegment> getter) {
        if (count == 0) {
            return List.of();
        }
        Node node = Internals.node(this);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment ids = arena.allocate(JAVA_INT, count);
            node.run(() -> node.check(function, getter.applyAsInt(node.pointer(), ids)));
            return Arrays.stream(ids.toArray(JAVA_INT)).boxed().toList();
        }
    }
}
