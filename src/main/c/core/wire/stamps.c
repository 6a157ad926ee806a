#include "stamps.h"

#include "core/call/call.h"

/* The table starts small, so that it stays in the CPU's cache. */
#define FIRST_SLOT_BITS 8
/* Half of these hold the buffers of four queues of the greatest depth. */
#define MOST_SLOT_BITS 18

struct emu_stamp {
    const void *buffer;
    uint64_t stamp;
};

static uint32_t slot_count(const struct emu_stamps *stamps) {
    return stamps->slots ? 1u << stamps->slot_bits : 0;
}

static struct emu_stamp *slot_of(const struct emu_stamps *stamps, const void *buffer) {
    uint64_t index = (uintptr_t)buffer * 0x9e3779b97f4a7c15 >> (64 - stamps->slot_bits);
    while (stamps->slots[index].buffer && stamps->slots[index].buffer != buffer)
        index = (index + 1) & (slot_count(stamps) - 1);
    return &stamps->slots[index];
}

static void make_room(struct emu_stamps *stamps) {
    if (stamps->slot_bits == MOST_SLOT_BITS)
        emu_stamps_clear(stamps);
    struct emu_stamps old = *stamps;
    stamps->slot_bits = old.slots ? old.slot_bits + 1 : FIRST_SLOT_BITS;
    stamps->slots = emu_alloc(sizeof(*stamps->slots) << stamps->slot_bits);
    for (uint32_t i = 0; i < slot_count(&old); i++)
        if (old.slots[i].buffer)
            *slot_of(stamps, old.slots[i].buffer) = old.slots[i];
    free(old.slots);
}

void emu_stamps_put(struct emu_stamps *stamps, const void *buffer, uint64_t stamp) {
    if (stamps->slots == NULL && stamp == 0)
        return;
    if (stamps->slots == NULL || stamps->count > slot_count(stamps) / 2)
        make_room(stamps);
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
