package io.github.doca4j.dpa;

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
    PCI_RELAXED_ORDERING
}
