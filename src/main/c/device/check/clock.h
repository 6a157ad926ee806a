/* A vector clock: for each slot, the latest time of that slot's thread that is known to be in the past. */
#ifndef EMU_CHECK_CLOCK_H_
#define EMU_CHECK_CLOCK_H_

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct clock {
    uint32_t size;
    uint32_t *times;
};

static inline uint32_t clock_get(const struct clock *clock, uint32_t slot) {
    return slot < clock->size ? clock->times[slot] : 0;
}

static inline void clock_grow(struct clock *clock, uint32_t size) {
    if (size <= clock->size)
        return;
    clock->times = reallocarray(clock->times, size, sizeof(*clock->times));
    if (clock->times == NULL)
        abort();
    memset(clock->times + clock->size, 0, (size - clock->size) * sizeof(*clock->times));
    clock->size = size;
}

static inline void clock_join(struct clock *clock, const struct clock *other) {
    clock_grow(clock, other->size);
    for (uint32_t slot = 0, size = other->size; slot < size; slot++)
        if (other->times[slot] > clock->times[slot])
            clock->times[slot] = other->times[slot];
}

static inline void clock_clear(struct clock *clock) {
    if (clock->size > 0)
        memset(clock->times, 0, clock->size * sizeof(*clock->times));
}

#endif
