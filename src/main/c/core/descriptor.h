/* The blobs that peers swap. They are the emulator's own, and unlike DOCA's they are checked before use. */
#ifndef EMU_DESCRIPTOR_H_
#define EMU_DESCRIPTOR_H_

#include "call.h"

struct emu_descriptor {
    uint32_t version;
    /* The enum emu_kind of what it describes. */
    uint32_t kind;
    uint32_t host, gid_index;
    /* A memory key, an event's id or an endpoint's number. */
    uint64_t name;
    uint64_t address, length;
    uint64_t checksum;
};

/* Fills in the version, host and checksum, and starts listening for peers. */
doca_error_t emu_descriptor_seal(struct emu_descriptor *descriptor);

/* Refuses a blob that is damaged, of another kind, or of something that is gone. It may release the lock. */
doca_error_t emu_descriptor_open(struct emu_descriptor *descriptor, enum emu_kind kind, const void *blob, size_t size);

#endif
