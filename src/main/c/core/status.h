/*
 * What the host's objects and the device's say of themselves: the counters of one of them, or the reasons why work does
 * not go on. Both sides write lines of text.
 */
#ifndef EMU_STATUS_H_
#define EMU_STATUS_H_

#include <inttypes.h>
#include <stdio.h>

#include "protocol.h"

struct emu_status {
    FILE *lines;
    /* Otherwise it wants stalls. */
    bool wants_counters;
};

static inline void emu_count(const struct emu_status *status, const char *name, uint64_t value) {
    if (status->wants_counters)
        fprintf(status->lines, "%s\t%" PRIu64 "\n", name, value);
}

/* The text is a string literal of whole sentences: the state, and then the fix. */
#define EMU_STALL_IF(status, condition, text, ...)                                                                     \
    ((condition) && !(status)->wants_counters ? (void)fprintf((status)->lines, text "\n", ##__VA_ARGS__) : (void)0)

#define EMU_UNFLUSHED "has work that was posted and not flushed. Post the last with DOCA_DPA_DEV_SUBMIT_FLAG_FLUSH"

static inline const char *emu_syndrome_text(uint32_t syndrome) {
    switch (syndrome) {
    case EMU_SYNDROME_LOCAL_LENGTH:
        return "the data does not fit";
    case EMU_SYNDROME_LOCAL_PROTECTION:
        return "the local range is outside its mmap, read-only, or registered with another device";
    case EMU_SYNDROME_REMOTE_INVALID:
        return "the peer cannot take the request, as with a receive buffer that is too small";
    case EMU_SYNDROME_REMOTE_ACCESS:
        return "the remote range is outside its mmap, or the peer does not allow this access";
    case EMU_SYNDROME_NO_ANSWER:
        return "the peer does not answer: it is gone, has not connected back, or uses another GID index";
    case EMU_SYNDROME_NO_RECEIVE:
        return "the peer posted no receive in time";
    default:
        return "an earlier request failed";
    }
}

#endif
