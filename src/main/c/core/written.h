/* A bit for each byte of a checked heap, which says that the host, the NIC or a kernel has written that byte. */
#ifndef EMU_WRITTEN_H_
#define EMU_WRITTEN_H_

#include <stdint.h>
#include <string.h>

/* What the bytes of a new buffer hold. */
#define EMU_FRESH_HEAP_BYTE 0xa5

/* The bits, in the first word of a range, of the bytes that the range covers. */
static inline uint8_t emu_bytes_in_word(uint64_t offset, uint64_t size) {
    return (uint8_t)((size < 8 ? (1u << size) - 1 : 0xffu) << offset % 8);
}

static inline void emu_mark_written(uint8_t *written, uint64_t offset, uint64_t size) {
    for (uint64_t end = offset + size; offset < end;) {
        uint64_t whole_words = offset % 8 == 0 ? (end - offset) / 8 : 0;
        uint8_t bits = emu_bytes_in_word(offset, end - offset), *word = &written[offset / 8];
        if (whole_words > 1)
            memset(word, 0xff, whole_words);
        else if (bits == 0xff)
            __atomic_store_n(word, bits, __ATOMIC_RELAXED);
        else if (bits & ~__atomic_load_n(word, __ATOMIC_RELAXED))
            __atomic_fetch_or(word, bits, __ATOMIC_RELAXED);
        offset += whole_words > 1 ? whole_words * 8 : 8 - offset % 8;
    }
}

#endif
