package io.github.doca4j;

import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.NodeSpec;
import io.github.doca4j.internal.own.ScopeMemory;
import io.github.doca4j.internal.own.Setup;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * A lifetime for resources and native memory. It is an {@link Arena} that closes its DOCA objects first and frees its
 * memory last, so a device never writes to freed memory.
 *
 * {@snippet :
 * try (Scope step = doca.nested()) {
 *     DeviceBuffer scratch = step.own(dpa.allocate(4096));
 * }
 * }
 */
public sealed class Scope extends Resource implements Arena permits Doca {
    private final ScopeMemory memory;

    Scope(Setup setup) {
        super(setup.node(), 0);
        memory = new ScopeMemory(setup);
    }

    /** {@return a new scope that ends with this one at the latest} */
    public final Scope nested() {
        return new NodeSpec("Scope", List.of(Internals.node(this)))
                .withOwnLock()
                .create(Scope::new);
    }

    /**
     * Makes a resource end with this scope at the latest.
     *
     * @return the resource
     * @throws IllegalArgumentException if this scope itself depends on it, or it is a slice
     */
    public final <T extends Resource> T own(T resource) {
        if (Internals.isView(resource)) {
            throw new IllegalArgumentException(
                    "A slice has no memory of its own to free. Give the scope the whole buffer.");
        }
        Internals.node(resource).need(Internals.node(this));
        return resource;
    }

    /** Allocates zeroed host memory, which can be registered with a device. */
    @Override
    public final MemorySegment allocate(long byteSize, long byteAlignment) {
        return memory.arena().allocate(byteSize, byteAlignment);
    }

    @Override
    public final MemorySegment.Scope scope() {
        return memory.scope();
    }
}
