/* The stamp of the latest frame in each receive buffer, so that a frame which is sent on can keep it. */
#ifndef EMU_WIRE_STAMPS_H_
#define EMU_WIRE_STAMPS_H_

#include <stdint.h>

struct emu_stamps {
    /* A hash table by the buffer's address, or NULL. */
    struct emu_stamp *slots;
    uint32_t slot_bits, count;
};

void emu_stamps_put(struct emu_stamps *stamps, const void *buffer, uint64_t stamp);
/* 0 for a buffer in which no frame has arrived. */
uint64_t emu_stamps_get(const struct emu_stamps *stamps, const void *buffer);
void emu_stamps_clear(struct emu_stamps *stamps);

#endif
