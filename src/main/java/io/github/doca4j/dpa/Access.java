package io.github.doca4j.dpa;

import static io.github.doca4j.raw.doca_types_h.DOCA_ACCESS_FLAG_LOCAL_READ_WRITE;
import static io.github.doca4j.raw.doca_types_h.DOCA_ACCESS_FLAG_PCI_READ_ONLY;
import static io.github.doca4j.raw.doca_types_h.DOCA_ACCESS_FLAG_PCI_READ_WRITE;
import static io.github.doca4j.raw.doca_types_h.DOCA_ACCESS_FLAG_PCI_RELAXED_ORDERING;
import static io.github.doca4j.raw.doca_types_h.DOCA_ACCESS_FLAG_RDMA_ATOMIC;
import static io.github.doca4j.raw.doca_types_h.DOCA_ACCESS_FLAG_RDMA_READ;
import static io.github.doca4j.raw.doca_types_h.DOCA_ACCESS_FLAG_RDMA_WRITE;

import java.util.Collection;
import java.util.Collections;
import java.util.List;

/** Who may reach registered memory. With none of these, only this device does, for reading and writing. */
public enum Access {
    /** This device may not write. */
    READ_ONLY,
    /** RDMA peers may read. */
    REMOTE_READ,
    /** RDMA peers may write. */
    REMOTE_WRITE,
    /** RDMA peers may do atomic operations. */
    REMOTE_ATOMIC,
    /** The other side of the PCI bus may read. */
    PCI_READ,
    /** The other side of the PCI bus may read and write. */
    PCI_READ_WRITE,
    /** PCI transfers may be reordered. */
    PCI_RELAXED_ORDERING;

    static int mask(Collection<Access> access) {
        int mask = access.contains(READ_ONLY) ? 0 : DOCA_ACCESS_FLAG_LOCAL_READ_WRITE();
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
        if (access.contains(READ_ONLY)
                && !Collections.disjoint(access, List.of(REMOTE_WRITE, REMOTE_ATOMIC, PCI_READ_WRITE))) {
            throw new IllegalArgumentException(
                    "Memory cannot be READ_ONLY and also written by others: " + access + ".");
        }
        return mask;
    }
}
