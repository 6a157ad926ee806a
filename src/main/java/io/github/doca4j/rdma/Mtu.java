package io.github.doca4j.rdma;

import static io.github.doca4j.raw.doca_types_h.DOCA_MTU_SIZE_1K_BYTES;
import static io.github.doca4j.raw.doca_types_h.DOCA_MTU_SIZE_256_BYTES;
import static io.github.doca4j.raw.doca_types_h.DOCA_MTU_SIZE_2K_BYTES;
import static io.github.doca4j.raw.doca_types_h.DOCA_MTU_SIZE_4K_BYTES;
import static io.github.doca4j.raw.doca_types_h.DOCA_MTU_SIZE_512_BYTES;

/** The largest payload of a packet. Both peers, and the network between them, must allow it. */
public enum Mtu {
    /** 256 bytes. */
    BYTES_256,
    /** 512 bytes. */
    BYTES_512,
    /** 1,024 bytes, which fits standard Ethernet. */
    BYTES_1024,
    /** 2,048 bytes. */
    BYTES_2048,
    /** 4,096 bytes. */
    BYTES_4096;

    /** {@return its {@code enum doca_mtu_size}} */
    public int code() {
        return switch (this) {
            case BYTES_256 -> DOCA_MTU_SIZE_256_BYTES();
            case BYTES_512 -> DOCA_MTU_SIZE_512_BYTES();
            case BYTES_1024 -> DOCA_MTU_SIZE_1K_BYTES();
            case BYTES_2048 -> DOCA_MTU_SIZE_2K_BYTES();
            case BYTES_4096 -> DOCA_MTU_SIZE_4K_BYTES();
        };
    }
}
