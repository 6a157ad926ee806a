#include "stamps.h"

#include "core/call/call.h"

/* Half of these hold the buffers of four queues of the greatest depth. */
#define SLOT_BITS 18
#define SLOTS (1u << SLOT_BITS)

struct emu_stamp {
    const void *buffer;
    uint64_t stamp;
};

static struct emu_stamp *slot_of(const struct emu_stamps *stamps, const void *buffer) {
    uint64_t index = (uintptr_t)buffer * 0x9e3779b97f4a7c15 >> (64 - SLOT_BITS);
    while (stamps->slots[index].buffer && stamps->slots[index].buffer != buffer)
        index = (index + 1) % SLOTS;
    return &stamps->slots[index];
}

void emu_stamps_put(struct emu_stamps *stamps, const void *buffer, uint64_t stamp) {
    if (stamps->slots == NULL && stamp == 0)
        return;
    if (stamps->count > SLOTS / 2)
        emu_stamps_clear(stamps);
    if (stamps->slots == NULL)
        stamps->slots = emu_alloc(SLOTS * sizeof(*stamps->slots));
    struct emu_stamp *slot = slot_of(stamps, buffer);
    stamps->count += slot->buffer == NULL;
    *slot = (struct emu_stamp){buffer, stamp};
}

uint64_t emu_stamps_get(const struct emu_stamps *stamps, const void *buffer) {
    return stamps->slots ? slot_of(stamps, buffer)->stamp : 0;
}

void emu_stamps_clear(struct emu_stamps *stamps) {
    free(stamps->slots);
    *stamps = (struct emu_stamps){0};
}
