/*
 * Loads from received frames: each needs a fence after its completion, and must stay within the frame. A thread's frame
 * is watched from the poll that finds it until its buffer is posted again or the run ends.
 */
#include "device/base/hazard.h"
#include "device/base/image.h"
#include "device/base/runtime_call.h"
#include "watched.h"

/* Older frames are forgotten, which can hide a finding but not add one. */
#define MAX_FRAMES 256

struct received_frame {
    /* It has the address that was posted, and a length of 0 once it is forgotten. */
    struct emu_segment buffer;
    /* A store past the end makes the frame longer. */
    uint64_t length;
    /* Whether the thread's loads are sure to see what the NIC wrote, or may be of its own stores. */
    bool is_fenced, has_stores;
};

struct received_frames {
    unsigned count, next, last_found;
    struct received_frame frames[MAX_FRAMES];
};

#define FOR_EACH_FRAME(frame, all)                                                                                     \
    for (struct received_frame *frame = (all) ? (all)->frames : NULL; frame && frame < (all)->frames + (all)->count;   \
         frame++)

static bool overlaps(struct emu_segment buffer, uint64_t address, uint64_t size) {
    return buffer.length > 0 && address < buffer.address + buffer.length && buffer.address < address + size;
}

void frames_forget_all(void) {
    if (watched->received)
        watched->received->count = watched->received->next = 0;
}

void check_forget_frame(struct emu_segment buffer) {
    FOR_EACH_FRAME(frame, watched->received) {
        if (overlaps(frame->buffer, buffer.address, buffer.length))
            frame->buffer.length = 0;
    }
}

void check_take_element(const struct emu_element *element) {
    /* A copy or a message may have filled the rest of a buffer. */
    if (!element->is_of_ethernet)
        frames_forget_all();
    if (!element->is_of_ethernet || element->type != EMU_RECEIVED)
        return;
    check_forget_frame(element->buffer);
    if (watched->received == NULL)
        watched->received = device_alloc(sizeof(*watched->received));
    struct received_frames *all = watched->received;
    all->frames[all->next] = (struct received_frame){.buffer = element->buffer, .length = element->received_bytes};
    all->next = (all->next + 1) % MAX_FRAMES;
    all->count += all->count < MAX_FRAMES;
}

void frames_note_fence(bool of_window) {
    FOR_EACH_FRAME(frame, watched->received)
    frame->is_fenced |= of_window || is_in_heap(frame->buffer.address);
}

void doca4j_emu_heap_read_fence(void) {
    if (watched)
        frames_note_fence(false);
}

/* Kernels mostly go through their frames in order, so the search starts at the last that was found. */
static struct received_frame *find(uint64_t address, uint64_t size) {
    struct received_frames *all = watched->received;
    for (unsigned i = 0; all && i < all->count; i++) {
        unsigned index = all->last_found + i < all->count ? all->last_found + i : (all->last_found + i) % all->count;
        if (overlaps(all->frames[index].buffer, address, size))
            return &all->frames[all->last_found = index];
    }
    return NULL;
}

bool frames_overlap(uintptr_t address, uint64_t size) {
    return find(address, size) != NULL;
}

static void report_missing_fence(enum area area, const void *caller) {
    if (area == AREA_WINDOW) {
        REPORT(RULE_STALE_WINDOW, caller,
               "this load reads a frame through a window with no invalidation since its completion, so on a device it "
               "may get an earlier frame. Call __dpa_thread_window_read_inv() after the poll, and before the load.");
        return;
    }
    RUNTIME_CALL();
    device_doubt(caller,
                 "this load reads a frame in the heap with no fence since its completion. Whether a device needs "
                 "one is not known. Call __dpa_thread_memory_fence(__DPA_R, __DPA_R) after the poll.");
}

/* A copy in whole words may take in the rest of the last one, and clang loads a bit-field's word to store it. */
static bool is_harmless(const struct received_frame *frame, uint64_t end, uint64_t size) {
    return (size % WORD == 0 && end == emu_round_up(frame->length, WORD)) ||
           (size <= WORD && image_is_built_by_clang() && image_has_bit_fields());
}

void frames_check(enum area area, uintptr_t address, uint64_t size, uint64_t kind, const void *caller) {
    if (watched->received == NULL || watched->received->count == 0)
        return;
    const struct window_cache *window = area == AREA_WINDOW ? window_cache_at(address) : NULL;
    if (window)
        address = window->host_address + (address - (uintptr_t)window->copy.cached);
    struct received_frame *frame = find(address, 1);
    if (frame == NULL)
        return;
    uint64_t end = address + size - frame->buffer.address;
    if (kind & ACCESS_STORES) {
        frame->has_stores = true;
        frame->length = end > frame->length ? end : frame->length;
    } else if (!frame->is_fenced && !frame->has_stores) {
        frame->is_fenced = true;
        report_missing_fence(area, caller);
    } else if (end > frame->length && !is_harmless(frame, end, size)) {
        REPORT(
            RULE_PAST_FRAME, caller,
            "this load reaches byte %lu of a frame of %lu bytes. What lies past its end is left from earlier frames. "
            "Check the frame's length before you read a header.",
            end - 1, frame->length);
    }
}
