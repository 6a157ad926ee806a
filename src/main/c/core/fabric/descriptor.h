/* The blobs that peers swap. They are the emulator's own, and unlike DOCA's they are checked before use. */
#ifndef EMU_DESCRIPTOR_H_
#define EMU_DESCRIPTOR_H_

#include "core/model.h"

/* Fills in the version, host and checksum, and starts listening for peers. */
doca_error_t emu_descriptor_seal(struct emu_descriptor *descriptor);

/* Refuses a blob that is damaged, of another kind, or of something that is gone. It may release the lock. */
doca_error_t emu_descriptor_open(struct emu_descriptor *descriptor, enum emu_kind kind, const void *blob, size_t size);

#endif
