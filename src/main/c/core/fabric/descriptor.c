#include "descriptor.h"

#include <string.h>

#include "fabric.h"

#define VERSION 1

/* FNV-1a. */
static uint64_t checksum(const struct emu_descriptor *descriptor) {
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < offsetof(struct emu_descriptor, checksum); i++)
        hash = (hash ^ ((const unsigned char *)descriptor)[i]) * 0x100000001b3;
    return hash;
}

doca_error_t emu_descriptor_seal(struct emu_descriptor *descriptor) {
    EMU_TRY(emu_fabric_join(&descriptor->host));
    descriptor->version = VERSION;
    descriptor->checksum = checksum(descriptor);
    return DOCA_SUCCESS;
}

doca_error_t emu_descriptor_open(struct emu_descriptor *descriptor, enum emu_kind kind, const void *blob, size_t size) {
    EMU_REQUIRE(blob && size == sizeof(*descriptor), INVALID_VALUE, "the descriptor has the wrong length");
    memcpy(descriptor, blob, size);
    EMU_REQUIRE(descriptor->version == VERSION && descriptor->checksum == checksum(descriptor), INVALID_VALUE,
                "the descriptor is corrupt");
    EMU_REQUIRE(descriptor->kind == kind, INVALID_VALUE, "the descriptor is not that of a %s", emu_kind_name(kind));
    struct emu_packet probe = {.opcode = EMU_OP_PROBE, .key = kind, .address = descriptor->name};
    EMU_REQUIRE(!emu_fabric_is_stale(descriptor->host, &probe), INVALID_VALUE,
                "the descriptor is stale: its %s or its process is gone", emu_kind_name(kind));
    return DOCA_SUCCESS;
}
