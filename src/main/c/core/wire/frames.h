/* Frames that wait for the test kit, in the format that doca4j_emu.h describes. */
#ifndef EMU_WIRE_FRAMES_H_
#define EMU_WIRE_FRAMES_H_

#include <doca4j_emu.h>
#include <endian.h>
#include <string.h>

struct emu_frames {
    unsigned char *bytes;
    size_t start, end, capacity;
    /* All that have come, whether they were kept or not; and those that are here now. */
    uint64_t count, waiting;
};

static inline uint32_t emu_frame_length(const unsigned char *header) {
    uint32_t length;
    memcpy(&length, header, sizeof(length));
    return be32toh(length);
}

/* The emulator only hands a stamp on, so it leaves its byte order alone. */
static inline uint64_t emu_frame_stamp(const unsigned char *header) {
    uint64_t stamp;
    memcpy(&stamp, header + sizeof(uint32_t), sizeof(stamp));
    return stamp;
}

/* Returns where the frame's bytes go, or NULL if too much is waiting already. */
unsigned char *emu_frames_append(struct emu_frames *frames, uint32_t length, uint64_t stamp);
/* Moves out the whole frames that fit, and returns their bytes. */
size_t emu_frames_take(struct emu_frames *frames, void *target, size_t size);
void emu_frames_clear(struct emu_frames *frames);

#endif
