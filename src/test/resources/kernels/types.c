/* Every shape of parameter that a manifest describes. */
#include <doca_dpa_dev.h>
#include <doca_dpa_dev_buf.h>
#include <doca_dpa_dev_sync_event.h>
#include <stdbool.h>

enum __dpa_global__ colour {
    RED,
    GREEN,
    BLUE
};

struct point {
    int16_t x;
    int16_t y;
} __dpa_global__;

typedef struct {
    uint8_t tag;
    struct point corners[2];
    uint64_t address;
    uint32_t weights[3];
    bool visible;
} __dpa_global__ shape;

struct tight {
    uint8_t tag;
    uint64_t value;
} __attribute__((packed)) __dpa_global__;

struct flags {
    unsigned low : 3;
    unsigned high : 5;
    union {
        uint32_t word;
        uint8_t bytes[4];
    };
} __dpa_global__;

struct roomy {
    uint64_t value;
} __attribute__((aligned(64))) __dpa_global__;

struct signal {
    doca_dpa_dev_sync_event_t event;
    uint64_t value;
} __dpa_global__;

struct only_named {
    uint32_t count;
};

__dpa_rpc__ uint64_t widths(int8_t a, uint8_t b, int16_t c, uint16_t d, int32_t e, uint32_t f, int64_t g, uint64_t h) {
    return (uint64_t)((int64_t)a + b + c + d + e + f + g) + h;
}

__dpa_rpc__ uint64_t scalars(bool flag, char letter, enum colour colour, size_t size) {
    return flag + (uint64_t)letter * 10 + colour * 10000 + size * 100000;
}

__dpa_rpc__ uint64_t area(shape s) {
    int64_t area = (s.corners[1].x - s.corners[0].x) * (s.corners[1].y - s.corners[0].y);
    return s.visible ? (uint64_t)area * s.weights[2] + s.tag + *(uint64_t *)s.address : 0;
}

__dpa_rpc__ uint64_t tight_sum(struct tight first, uint32_t scale, struct tight second) {
    return first.tag + first.value * scale + second.tag + second.value;
}

__dpa_rpc__ uint64_t flag_sum(struct flags flags) {
    return flags.low + flags.high + flags.word;
}

__dpa_rpc__ uint64_t over_aligned(struct roomy roomy) {
    return roomy.value;
}

__dpa_rpc__ uint64_t takes_pointer(uint64_t *pointer) {
    return *pointer;
}

__dpa_rpc__ uint64_t too_large(shape a, shape b, shape c, shape d, shape e, shape f, shape g) {
    return a.tag + b.tag + c.tag + d.tag + e.tag + f.tag + g.tag;
}

__dpa_rpc__ uint64_t takes_mmap(doca_dpa_dev_mmap_t mmap) {
    return mmap;
}

__dpa_rpc__ uint64_t raise_event(doca_dpa_dev_sync_event_t event, uint64_t value) {
    doca_dpa_dev_sync_event_update_set(event, value);
    return 0;
}

__dpa_global__ void raise_signal(struct signal signal) {
    doca_dpa_dev_sync_event_update_set(signal.event, signal.value);
}

/* Named like functions of the C library, which the emulator's runtime also calls. */
__dpa_rpc__ uint64_t send(void) {
    return 7;
}

__dpa_rpc__ uint64_t sync(void) {
    return 8;
}
