/* What the parts of the checker share. */
#ifndef EMU_CHECK_WATCHED_H_
#define EMU_CHECK_WATCHED_H_

#include "check.h"
#include "clock.h"
#include "core/written.h"
#include "device/cache/window_cache.h"

#pragma GCC visibility push(hidden)

/* A record of one access to a word has, from bit 0: its bytes, its kind, its site, its thread's slot and the time. */
#define RECORD_BYTES 0xffull
#define ACCESS_STORES 0x100ull
/* Atomic and volatile accesses, which never race with each other. */
#define ACCESS_SYNCHRONISES 0x200ull
#define SITE_SHIFT 10
#define SLOT_SHIFT 25
#define TIME_SHIFT 36
#define MAX_SITES (1u << (SLOT_SHIFT - SITE_SHIFT))
#define MAX_SLOTS (1u << (TIME_SHIFT - SLOT_SHIFT))
#define MAX_TIME ((1u << (64 - TIME_SHIFT)) - 1)
#define RECORD_STAMP (~0ull << SLOT_SHIFT)
#define RECORDS_PER_WORD 4
#define WORD 8
/* Buffers start at a multiple of this. */
#define GRAIN 64
#define SYNC_WORK 4

/* The slot of threads for which there was no room. Their accesses are not recorded. */
#define NO_SLOT 0
#define ADDRESS_BUCKETS 2048
#define REPEAT_ROUND (1ull << 52)
#define LENGTH(array) (sizeof(array) / sizeof(*(array)))
/* A sweep that loads all of an aligned block of this size has one record for it. */
#define BLOCK 512
#define DEVICE_STACK_BYTES 8192
#define SMALLEST_FRAME_BYTES 16

struct word_history {
    _Atomic uint64_t records[RECORDS_PER_WORD];
};

struct frame {
    uintptr_t bottom;
    /* What a device would need for this frame and those above it. */
    uintptr_t total;
};

/* The checker's view of an executor. */
struct watched {
    /* It comes first, since apps reach it by the same pointer. */
    struct doca4j_emu_shortcuts shortcuts;
    /* The slot and the time, as a record has them. */
    uint64_t stamp;
    uint64_t work_counted;
    uint32_t slot, first_time;
    struct clock clock;
    /* What its relaxed and volatile stores publish, and the stamp of the fence that made it so, or 0. */
    struct clock fenced;
    uint64_t fenced_stamp;
    /* The buckets of its relaxed and volatile loads, which its next fence acquires. */
    uint64_t loaded[ADDRESS_BUCKETS / 64];
    uintptr_t last_polled;
    uint64_t host_signals_heard, frees_before_run;

    uint64_t window_start, window_size;
    bool has_moved_window, has_invalidated;
    /* A volatile load from a window that no invalidation has preceded or followed. */
    const void *early_poll;
    /* Its latest store through a window, until that is known to have been made. */
    struct held_store {
        struct window_cache *window;
        uint64_t closings, offset, size;
    } held_store;
    /* A load of unwritten bytes that is no finding if a store to them follows, since it may be that of a bit-field. */
    struct {
        const void *caller;
        uint64_t offset;
    } suspect_load;

    /* The frames that it has polled and still holds, or NULL. */
    struct received_frames *received;

    /* For loads and for stores, a bit for each sweep that may have accesses to record. */
    uint64_t open_sweeps[2];

    unsigned depth;
    struct frame frames[DEVICE_STACK_BYTES / SMALLEST_FRAME_BYTES + 2];
};

/* A slot belongs to one thread at a time: a rank of a launch, an RPC, or a DPA thread. Its time never goes back. */
struct slot {
    /* Stores after the first time and up to the second are missing where the outside expects them. */
    _Atomic uint32_t written_back, signalled;
    atomic_bool has_unwritten_stores;
    const char *_Atomic kernel;
    uint32_t last_time;
    bool is_taken;
};

enum area {
    AREA_NONE,
    AREA_BUFFER,
    AREA_WINDOW
};

enum rule {
    RULE_WRITE_BACK,
    RULE_UNWRITTEN,
    RULE_RACE,
    RULE_OUTSIDE,
    RULE_FREED,
    RULE_MISALIGNED,
    RULE_MOVED_WINDOW,
    RULE_STALE_WINDOW,
    RULE_PAST_FRAME,
    RULE_STACK
};

extern struct watched_memory {
    uintptr_t heap, heap_span, globals, globals_size, code, code_size;
    struct word_history *heap_history, *block_history, *globals_history;
    /* For each grain of the heap, how many of its bytes are live, with the flags of buffers.c. */
    uint8_t *grains;
    /* The bits of core/written.h. */
    uint8_t *written;
    /* The site of each 4 bytes of code, or 0. */
    _Atomic uint16_t *sites;
    _Atomic uint64_t frees;
} memory;

extern struct slot slots[MAX_SLOTS];
/* NULL unless this thread is in a run that is checked. */
extern _Thread_local struct watched *watched __asm__("doca4j_emu_shortcuts")
    __attribute__((tls_model("initial-exec"), visibility("default")));

static inline uint32_t record_slot(uint64_t record) {
    return record >> SLOT_SHIFT & (MAX_SLOTS - 1);
}

static inline uint32_t record_time(uint64_t record) {
    return (uint32_t)(record >> TIME_SHIFT);
}

static inline uint32_t record_site(uint64_t record) {
    return record >> SITE_SHIFT & (MAX_SITES - 1);
}

static inline void add_work(struct watched *thread, uint64_t amount) {
    thread->shortcuts.work += amount;
}

/* Going back to one address is taken for waiting, which lasts no longer for being checked. */
static inline void add_sync_work(struct watched *thread, uintptr_t address) {
    add_work(thread, address == thread->last_polled ? 0 : SYNC_WORK);
    thread->last_polled = address;
}

static inline void forget_repeats(struct watched *thread) {
    thread->shortcuts.round += REPEAT_ROUND;
    if (thread->shortcuts.round == 0) {
        memset(thread->shortcuts.repeats, 0, sizeof(thread->shortcuts.repeats));
        thread->shortcuts.round = REPEAT_ROUND;
    }
}

/* slots.c */
void slot_take(struct watched *thread);
void slot_give_back(struct watched *thread);
/* Follows each release, so that what the thread does next is not part of it. */
void tick(struct watched *thread);
void slots_signal(const struct clock *clock);

/* order.c */
void order_fence(void);
void order_load(uintptr_t address, bool acquires);
void order_store(uintptr_t address, bool releases);
void order_read_object(struct clock *clock, uint64_t handle);
/* Both note how many signals the host had sent. The second does nothing unless it has sent more. */
void order_read_outside(struct clock *clock, uint64_t *signals_heard);
void order_read_new_signals(struct clock *clock, uint64_t *signals_heard);
/* For what the outside learns only if it looks, such as the end of a launch. */
void order_leave_for_outside(void);

/* access.c */
void access_range(uintptr_t address, uint64_t size, uint64_t kind, const void *caller);
/* The two halves of that, for a caller that releases before it stores. The first returns what the second needs. */
enum area access_record(uintptr_t address, uint64_t size, uint64_t kind, const void *caller);
void access_prepare_store(enum area area, uintptr_t address, uint64_t size);
void access_check_alignment(uintptr_t address, unsigned size, const void *caller);

/* sweeps.c. Both take the sweep's place, and an aligned access that the sweep could not simply take in. */
bool sweep_continue(struct doca4j_emu_sweep *sweep, uintptr_t address, unsigned size, uint64_t kind,
                    const void *caller);
void sweep_expect(struct doca4j_emu_sweep *sweep, uintptr_t address, unsigned size, uint64_t kind, const void *caller);

/* history.c */
void history_add_range(struct word_history *word, uintptr_t address, uint64_t size, uint64_t kind, const void *caller);
/* For a range of a live buffer. */
void history_add_to_buffer(uint64_t offset, uint64_t size, uint64_t kind, const void *caller);
bool history_has_own_store(uintptr_t address, uint64_t size);
void history_forget(uint64_t offset, uint64_t size);

/* write_back.c */
void write_back_init(void);
void write_back_note_store(uint64_t offset, uint64_t size);
bool write_back_has_had_stores(uint64_t offset);
void write_back_forget(uint64_t offset, uint64_t size);
void write_back_settle(uint32_t slot, uint32_t time);

/* buffers.c */
void *reserve_zeroes(size_t size);
bool buffers_is_window(uintptr_t address);
/* How many bytes of a buffer that is no window lie from the offset to the end of its block. */
unsigned buffers_live_bytes(uint64_t offset);
/* Reports an access that is not within one live buffer. */
enum area buffers_check(uint64_t offset, uint64_t size, uint64_t kind, const void *caller);

/* windows.c: the first two need the lock. */
void windows_add(uint64_t address, uint64_t size);
void windows_remove(uint64_t address);
void windows_check(uintptr_t address, uint64_t size, uint64_t kind, const void *caller);
/* Precedes a store through a window. The other follows it, before the thread releases anything. */
void windows_hold_store(uintptr_t address, uint64_t size);
void windows_mark_store(struct watched *thread);
void windows_end_run(void);

/* unwritten.c: for an access within a live buffer. */
void unwritten_check_load(uint64_t offset, uint64_t size, const void *caller);
bool unwritten_is_any(uint64_t offset, uint64_t size);
void unwritten_check_update(uint64_t offset, uint64_t size, const void *caller);
void unwritten_note_store(uint64_t offset, uint64_t size);
void unwritten_report_suspect(void);

/* frames.c */
void frames_check(enum area area, uintptr_t address, uint64_t size, uint64_t kind, const void *caller);
/* For a range of the heap. */
bool frames_overlap(uintptr_t address, uint64_t size);
void frames_note_fence(bool of_window);
void frames_forget_all(void);

/* stack.c */
void stack_check_growth(uintptr_t address, const void *caller);

/* findings.c. A site is a call of a hook in the app, and 0 stands for those that are too many. */
uint32_t site_add(const void *caller);
bool is_reported(enum rule rule, uint32_t site);
void report(enum rule rule, uint32_t site, const char *kernel, const char *format, ...) PRINTF_LIKE(4);
void report_race(uint64_t access, uint64_t earlier);
#define REPORT(rule, caller, ...) report(rule, site_of(caller), self->entry->name, __VA_ARGS__)

static inline uint32_t site_of(const void *caller) {
    uintptr_t offset = (uintptr_t)caller - memory.code;
    if (offset >= memory.code_size)
        return 0;
    uint32_t site = atomic_load_explicit(&memory.sites[offset / 4], memory_order_acquire);
    return site ? site : site_add(caller);
}

#pragma GCC visibility pop

#endif
