package io.github.doca4j.internal.net;

import static io.github.doca4j.raw.doca_types_h.DOCA_ACCESS_FLAG_LOCAL_READ_WRITE;
import static io.github.doca4j.raw.doca_types_h.DOCA_ACCESS_FLAG_PCI_READ_ONLY;
import static io.github.doca4j.raw.doca_types_h.DOCA_ACCESS_FLAG_PCI_READ_WRITE;
import static io.github.doca4j.raw.doca_types_h.DOCA_ACCESS_FLAG_PCI_RELAXED_ORDERING;
import static io.github.doca4j.raw.doca_types_h.DOCA_ACCESS_FLAG_RDMA_ATOMIC;
import static io.github.doca4j.raw.doca_types_h.DOCA_ACCESS_FLAG_RDMA_READ;
import static io.github.doca4j.raw.doca_types_h.DOCA_ACCESS_FLAG_RDMA_WRITE;

import io.github.doca4j.dpa.Access;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** Turns access rights into DOCA's flags. */
public final class Permissions {
    private Permissions() {}

    public static void requireRemote(Collection<Access> access, Object memory) {
        if (Collections.disjoint(access, List.of(Access.REMOTE_READ, Access.REMOTE_WRITE, Access.REMOTE_ATOMIC))) {
            throw new IllegalArgumentException("Peers have no access to " + memory
                    + ". Register it with REMOTE_READ, REMOTE_WRITE or REMOTE_ATOMIC.");
        }
    }

    public static Set<Access> setOf(Access... access) {
        return Set.copyOf(Arrays.asList(access));
    }

    public static int mask(Collection<Access> access) {
        int mask = access.contains(Access.READ_ONLY) ? 0 : DOCA_ACCESS_FLAG_LOCAL_READ_WRITE();
        for (Access one : access) {
            mask |= switch (one) {
                case READ_ONLY -> 0;
                case REMOTE_READ -> DOCA_ACCESS_FLAG_RDMA_READ();
                case REMOTE_WRITE -> DOCA_ACCESS_FLAG_RDMA_WRITE();
                case REMOTE_ATOMIC -> DOCA_ACCESS_FLAG_RDMA_ATOMIC();
                case PCI_READ -> DOCA_ACCESS_FLAG_PCI_READ_ONLY();
                case PCI_READ_WRITE -> DOCA_ACCESS_FLAG_PCI_READ_WRITE();
                case PCI_RELAXED_ORDERING -> DOCA_ACCESS_FLAG_PCI_RELAXED_ORDERING();
            };
        }
        if (access.contains(Access.READ_ONLY)
                && !Collections.disjoint(
                        access, List.of(Access.REMOTE_WRITE, Access.REMOTE_ATOMIC, Access.PCI_READ_WRITE))) {
            throw new IllegalArgumentException(
                    "Memory cannot be READ_ONLY and also written by others: " + access + ".");
        }
        return mask;
    }
}
