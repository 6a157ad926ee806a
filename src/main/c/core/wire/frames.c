#include "frames.h"

#include <stdbool.h>
#include <stdlib.h>

#define MAX_WAITING_BYTES (256 << 20)

/* Moves the waiting frames to the front, and leaves as much room again, so that each byte moves rarely. */
static bool make_room(struct emu_frames *frames, size_t size) {
    size_t used = frames->end - frames->start, capacity = 2 * (used + size);
    if (capacity > frames->capacity) {
        unsigned char *bytes = realloc(frames->bytes, capacity);
        if (bytes == NULL)
            return false;
        frames->bytes = bytes;
        frames->capacity = capacity;
    }
    if (frames->start > 0)
        memmove(frames->bytes, frames->bytes + frames->start, used);
    frames->start = 0;
    frames->end = used;
    return true;
}

unsigned char *emu_frames_append(struct emu_frames *frames, uint32_t length, uint64_t stamp) {
    size_t size = DOCA4J_EMU_WIRE_HEADER + (size_t)length;
    if (frames->end - frames->start + size > MAX_WAITING_BYTES ||
        (frames->end + size > frames->capacity && !make_room(frames, size)))
        return NULL;
    unsigned char *header = frames->bytes + frames->end;
    memcpy(header, &(uint32_t){htobe32(length)}, sizeof(length));
    memcpy(header + sizeof(length), &stamp, sizeof(stamp));
    frames->end += size;
    frames->waiting++;
    return header + DOCA4J_EMU_WIRE_HEADER;
}

size_t emu_frames_take(struct emu_frames *frames, void *target, size_t size) {
    size_t taken = 0;
    while (frames->start + taken < frames->end) {
        size_t next = taken + DOCA4J_EMU_WIRE_HEADER + emu_frame_length(frames->bytes + frames->start + taken);
        if (next > size)
            break;
        taken = next;
        frames->waiting--;
    }
    if (taken > 0)
        memcpy(target, frames->bytes + frames->start, taken);
    frames->start += taken;
    if (frames->start == frames->end)
        frames->start = frames->end = 0;
    return taken;
}

void emu_frames_clear(struct emu_frames *frames) {
    free(frames->bytes);
    *frames = (struct emu_frames){0};
}
