/* No frame is too large for a device. With WRONG the chain of them is, and otherwise only those that never add up. */
#include <doca_dpa_dev.h>

#ifdef WRONG
#define LEAF_BYTES 3000
#else
#define LEAF_BYTES 2000
#endif

#define FILL(size, index)                                                                                              \
    volatile uint8_t bytes[size];                                                                                      \
    bytes[index] = 1

static __attribute__((noinline)) uint64_t leaf(uint64_t index) {
    FILL(LEAF_BYTES, index);
    return bytes[0];
}

static __attribute__((noinline)) uint64_t sibling(uint64_t index) {
    FILL(5000, index);
    return bytes[0];
}

__attribute__((noinline)) uint64_t middle(uint64_t index) {
    FILL(3000, index);
    return leaf(index) + bytes[0];
}

__dpa_rpc__ static uint64_t descend(uint64_t index) { /* the chain */
    FILL(3000, index);
    return middle(index) + sibling(index) + bytes[0];
}

/* How deep this goes is not known until it runs. */
__dpa_rpc__ uint64_t recurse(uint64_t depth) {
    FILL(5000, depth);
    return (depth == 0 ? 0 : recurse(depth - 1)) + bytes[0];
}
