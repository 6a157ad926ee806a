/*
 * The copy behind a window onto host memory. A kernel works on it, as it would on its cache: its stores reach the host
 * at a write-back, and the host's stores reach it at an invalidation. The DPA process moves the bytes itself if the
 * host's pages are shared with it, and otherwise asks the host to.
 *
 * A byte is a kernel's store if it differs from its clean twin. That misses a store of the value that the copy had
 * already, so the checker holds the bytes of each store while it is made, and then makes their twins differ.
 */
#ifndef EMU_WINDOW_COPY_H_
#define EMU_WINDOW_COPY_H_

#include <sched.h>
#include <string.h>

#include "protocol.h"

#define EMU_LINE_BYTES 64
#define EMU_LINES_AT_ONCE 32
/* Beside the bits of a word's held bytes: a fence is moving the word, so none may be added. */
#define EMU_WORD_IS_MOVING 0x100
#define EMU_ALL_PAGES ((struct emu_pages){0, SIZE_MAX})

struct emu_window_copy {
    /* NULL in a process that cannot reach the host's bytes. */
    unsigned char *host;
    /* What the kernel sees, and what that was when it last agreed with the host. Bytes that differ are its stores. */
    uint64_t *cached, *clean;
    /* A bit for each page of the copy. Fences visit only the hot pages, and no other has stores. */
    uint64_t *hot;
    /* For each word, a bit for each byte that fences must leave alone. NULL unless accesses are checked. */
    uint16_t *held;
    size_t length, page_bytes, page_count;
    /* The bytes of the first page that lie before the copy. */
    size_t lead;
};

struct emu_pages {
    size_t first, end;
};

typedef void emu_word_mover(const struct emu_window_copy *copy, size_t offset, uint64_t held);

static inline size_t emu_round_up(size_t size, size_t unit) {
    return (size + unit - 1) / unit * unit;
}

/* The ledger is a second block of the heap, with the clean bytes, the bits of the hot pages, and the held bytes. */
static inline size_t emu_ledger_bytes(size_t length, bool is_checked) {
    size_t bytes = emu_round_up(length, EMU_LINE_BYTES);
    return bytes + emu_round_up(length / (size_t)getpagesize() + 2, 64) / 8 + (is_checked ? bytes / 4 : 0);
}

static inline struct emu_window_copy emu_window_copy_at(void *host, void *cached, void *ledger, size_t length,
                                                        bool is_checked) {
    size_t page_bytes = (size_t)getpagesize(), lead = (uintptr_t)cached % page_bytes;
    return (struct emu_window_copy){.host = host,
                                    .cached = cached,
                                    .clean = ledger,
                                    .hot = (uint64_t *)ledger + emu_round_up(length, EMU_LINE_BYTES) / 8,
                                    .held =
                                        is_checked ? (uint16_t *)ledger + emu_ledger_bytes(length, false) / 2 : NULL,
                                    .length = length,
                                    .page_bytes = page_bytes,
                                    .page_count = (lead + length + page_bytes - 1) / page_bytes,
                                    .lead = lead};
}

/* Where a page starts in the copy, or its length for the page after the last. */
static inline size_t emu_page_offset(const struct emu_window_copy *copy, size_t page) {
    return page == 0 ? 0 : page >= copy->page_count ? copy->length : page * copy->page_bytes - copy->lead;
}

/* The first hot page from the given one on, or a number that is no page. */
static inline size_t emu_next_hot_page(const struct emu_window_copy *copy, size_t page) {
    for (; page < copy->page_count; page = (page | 63) + 1) {
        uint64_t bits = copy->hot[page / 64] >> page % 64;
        if (bits)
            return page + (size_t)__builtin_ctzll(bits);
    }
    return page;
}

#define EMU_FOR_HOT_PAGES(page, copy, pages)                                                                           \
    for (size_t page = emu_next_hot_page(copy, (pages).first); page < (pages).end && page < (copy)->page_count;        \
         page = emu_next_hot_page(copy, page + 1))

static inline bool emu_page_differs(const struct emu_window_copy *copy, const void *bytes, size_t page) {
    size_t start = emu_page_offset(copy, page), end = emu_page_offset(copy, page + 1);
    return memcmp((const char *)bytes + start, (const char *)copy->clean + start, end - start) != 0;
}

static inline bool emu_window_has_stores(const struct emu_window_copy *copy) {
    EMU_FOR_HOT_PAGES (page, copy, EMU_ALL_PAGES) {
        if (emu_page_differs(copy, copy->cached, page))
            return true;
    }
    return false;
}

/* 0xff in each byte that differs. The sum carries into a byte's top bit if any of its lower bits is set. */
static inline uint64_t emu_differing_bytes(uint64_t a, uint64_t b) {
    const uint64_t lower_bits = 0x7f7f7f7f7f7f7f7f;
    uint64_t top_bits = ((((a ^ b) & lower_bits) + lower_bits) | (a ^ b)) & ~lower_bits;
    return (top_bits >> 7) * 0xff;
}

/* 0xff in each byte whose bit is set. The product copies the bits to every byte, and the mask leaves each its own. */
static inline uint64_t emu_bytes_of_bits(uint8_t bits) {
    return emu_differing_bytes(bits * 0x0101010101010101ull & 0x8040201008040201, 0);
}

/* The thread that holds other bytes of the word may be changing those. */
static inline void emu_set_clean(const struct emu_window_copy *copy, size_t offset, uint64_t value, uint64_t bytes) {
    uint64_t *clean = &copy->clean[offset / 8], change = (__atomic_load_n(clean, __ATOMIC_RELAXED) ^ value) & bytes;
    if (copy->held)
        __atomic_fetch_xor(clean, change, __ATOMIC_SEQ_CST);
    else
        *clean ^= change;
}

/* Precedes a kernel's store to these bytes of a word. */
static inline void emu_window_hold(const struct emu_window_copy *copy, size_t offset, uint8_t bits) {
    for (uint16_t *word = &copy->held[offset / 8];; sched_yield()) {
        uint16_t old = __atomic_load_n(word, __ATOMIC_RELAXED) & ~EMU_WORD_IS_MOVING;
        if (__atomic_compare_exchange_n(word, &old, old | bits, false, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED))
            return;
    }
}

/* Follows that store. The next write-back takes the bytes, whatever they are. */
static inline void emu_window_mark_stored(const struct emu_window_copy *copy, size_t offset, uint8_t bits) {
    emu_set_clean(copy, offset, ~__atomic_load_n(&copy->cached[offset / 8], __ATOMIC_RELAXED), emu_bytes_of_bits(bits));
    __atomic_fetch_and(&copy->held[offset / 8], (uint16_t)~bits, __ATOMIC_SEQ_CST);
}

/* Words move whole, so that neither side ever sees half of the other's 64-bit store. */
static inline __attribute__((always_inline)) void emu_write_back_word(const struct emu_window_copy *copy, size_t offset,
                                                                      uint64_t held) {
    uint64_t value = __atomic_load_n(&copy->cached[offset / 8], __ATOMIC_ACQUIRE);
    uint64_t stored = emu_differing_bytes(value, copy->clean[offset / 8]) & ~held;
    if (stored == 0)
        return;
    if (offset + 8 <= copy->length && stored == UINT64_MAX) {
        __atomic_store_n((uint64_t *)(copy->host + offset), value, __ATOMIC_RELEASE);
    } else if (offset + 8 <= copy->length) {
        uint64_t *word = (uint64_t *)(copy->host + offset), old = __atomic_load_n(word, __ATOMIC_RELAXED);
        while (!__atomic_compare_exchange_n(word, &old, (old & ~stored) | (value & stored), true, __ATOMIC_SEQ_CST,
                                            __ATOMIC_RELAXED))
            continue;
    } else {
        for (size_t i = 0; offset + i < copy->length; i++)
            if (stored >> 8 * i & 1)
                copy->host[offset + i] = (unsigned char)(value >> 8 * i);
    }
    emu_set_clean(copy, offset, value, stored);
}

static inline __attribute__((always_inline)) void emu_invalidate_word(const struct emu_window_copy *copy, size_t offset,
                                                                      uint64_t held) {
    uint64_t *cached = &copy->cached[offset / 8], clean = copy->clean[offset / 8], host = clean;
    if (offset + 8 <= copy->length)
        host = __atomic_load_n((uint64_t *)(copy->host + offset), __ATOMIC_ACQUIRE);
    else
        memcpy(&host, copy->host + offset, copy->length - offset);
    if (host == clean)
        return;
    uint64_t old = __atomic_load_n(cached, __ATOMIC_RELAXED), stored;
    do
        stored = emu_differing_bytes(old, clean) | held;
    while (!__atomic_compare_exchange_n(cached, &old, (old & stored) | (host & ~stored), true, __ATOMIC_SEQ_CST,
                                        __ATOMIC_RELAXED));
    emu_set_clean(copy, offset, host, ~stored);
}

static inline __attribute__((always_inline)) void emu_move_word(const struct emu_window_copy *copy, size_t offset,
                                                                emu_word_mover *move) {
    if (copy->held == NULL) {
        move(copy, offset, 0);
        return;
    }
    uint16_t *word = &copy->held[offset / 8];
    move(copy, offset, emu_bytes_of_bits((uint8_t)__atomic_fetch_or(word, EMU_WORD_IS_MOVING, __ATOMIC_SEQ_CST)));
    __atomic_fetch_and(word, (uint16_t)~EMU_WORD_IS_MOVING, __ATOMIC_SEQ_CST);
}

/* A short line is the last, and is taken to differ. */
static inline bool emu_line_differs(const uint64_t *a, const uint64_t *b, size_t size) {
    return size < EMU_LINE_BYTES || ((a[0] ^ b[0]) | (a[1] ^ b[1]) | (a[2] ^ b[2]) | (a[3] ^ b[3]) | (a[4] ^ b[4]) |
                                     (a[5] ^ b[5]) | (a[6] ^ b[6]) | (a[7] ^ b[7]));
}

/* Atomic stores would otherwise wait for one line after another to come from the host's core. */
static inline void emu_prefetch_for_store(const void *address) {
#ifdef __x86_64__
    /* The builtin would ask only to read, unless the compiler is told of a later CPU. */
    __asm__("prefetchw (%0)" : : "r"(address));
#else
    __builtin_prefetch(address, 1);
#endif
}

/* Moves the words of each line in which the given bytes differ from the clean ones. Returns whether any did. */
static inline __attribute__((always_inline)) bool
emu_move_changes(const struct emu_window_copy *of, struct emu_pages pages, const void *bytes, emu_word_mover *move) {
    /* The compiler keeps a local's fields in registers, but would load the caller's again after each atomic access. */
    const struct emu_window_copy local = *of, *copy = &local;
    bool has_changes = false;
    EMU_FOR_HOT_PAGES (page, copy, pages) {
        if (!emu_page_differs(copy, bytes, page))
            continue;
        has_changes = true;
        for (size_t line = emu_page_offset(copy, page), end = emu_page_offset(copy, page + 1); line < end;) {
            size_t changed[EMU_LINES_AT_ONCE], count = 0;
            for (; line < end && count < EMU_LINES_AT_ONCE; line += EMU_LINE_BYTES) {
                if (emu_line_differs((const uint64_t *)bytes + line / 8, copy->clean + line / 8, end - line)) {
                    changed[count++] = line;
                    if (bytes == copy->cached)
                        emu_prefetch_for_store(copy->host + line);
                }
            }
            for (size_t i = 0; i < count; i++) {
                /* The next lines travel from the host's core while these are moved. */
                __builtin_prefetch((const char *)bytes + changed[i] + EMU_LINES_AT_ONCE * EMU_LINE_BYTES);
                for (size_t offset = changed[i]; offset < changed[i] + EMU_LINE_BYTES && offset < end; offset += 8)
                    emu_move_word(copy, offset, move);
            }
        }
    }
    return has_changes;
}

static inline void emu_window_write_back(const struct emu_window_copy *copy) {
    emu_move_changes(copy, EMU_ALL_PAGES, copy->cached, emu_write_back_word);
}

/* Returns whether the host had changed anything. */
static inline bool emu_window_invalidate(const struct emu_window_copy *copy, struct emu_pages pages) {
    return emu_move_changes(copy, pages, copy->host, emu_invalidate_word);
}

#endif
