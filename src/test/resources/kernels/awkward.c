/* Names and shapes that Java cannot take over as they are. */
#include <doca_dpa_dev.h>
#include <doca_dpa_dev_sync_event.h>

#define ALL_BITS 0xffffffffu
#define LOWEST (-0x7fffffffffffffff - 1)
#define CELL_BYTES (2 * sizeof(cell_t))
#define GREETING "hello"

enum {
    SLOTS = -3
};

enum mode {
    MODE_SLOW = 5,
    MODE_FAST = -9,
    null = 70
};

enum clash {
    ON,
    on
};

typedef struct cell {
    int8_t class;
    int8_t class_;
    int16_t a_b;
    int16_t aB;
    int16_t BYTES;
} __dpa_global__ cell_t;

struct launch {
    enum mode mode;
    enum clash clash;
    struct {
        uint8_t wait;
    } inner;
    int16_t grid[2][3];
    cell_t first;
    union {
        uint32_t word;
        uint8_t bytes[4];
    } either;
    uint64_t *values;
} __dpa_global__;

struct stored {
    uint64_t next;
};

__dpa_rpc__ uint64_t new (struct cell cell) {
    return (uint64_t)(cell.class * 10000 + cell.class_ * 1000 + cell.a_b * 100 + cell.aB * 10 + cell.BYTES);
}

__dpa_rpc__ uint64_t new_(uint32_t timeout) {
    return timeout;
}

__dpa_rpc__ uint64_t app(struct launch given) {
    return (uint64_t)(given.mode + given.inner.wait + given.grid[1][0] + given.first.aB) + given.values[0];
}

__dpa_rpc__ uint64_t get_x(uint64_t address) {
    return *(uint64_t *)address;
}

__dpa_rpc__ uint64_t getX(void) {
    return 6;
}

__dpa_global__ void notify(doca_dpa_dev_sync_event_t launch, uint32_t final) {
    doca_dpa_dev_sync_event_update_set(launch, final);
}

__dpa_rpc__ uint64_t by_pointer(uint64_t *pointer) {
    return *pointer;
}
