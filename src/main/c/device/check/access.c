/* The hooks that -fsanitize=thread calls before each load and store. The compilers chose their names. */
#include "history.h"

#define SLOW_PATH_WORK 4

static void add_to_history(struct word_history *word, uintptr_t address, uint64_t size, uint64_t kind,
                           const void *caller) {
    if (watched->slot == NO_SLOT)
        return;
    uint64_t site = (uint64_t)site_of(caller) << SITE_SHIFT;
    watched->last_caller = caller;
    watched->last_site = site;
    for (uintptr_t end = address + size; address < end; address += WORD - address % WORD, word++) {
        uint64_t access = watched->stamp | kind | bytes_in_word(address, end - address);
        if (history_has(word, access))
            continue;
        history_add(word, access | site);
        add_work(watched, SLOW_PATH_WORK);
    }
}

void access_range(uintptr_t address, uint64_t size, uint64_t kind, const void *caller) {
    uint64_t in_heap = address - memory.heap, in_globals = address - memory.globals;
    if (watched == NULL || size == 0)
        return;
    if (in_heap < EMU_HEAP_SPAN) {
        enum area area = buffers_check(in_heap, size, kind, caller);
        if (area == AREA_WINDOW)
            windows_check(address, size, kind, caller);
        else if (area == AREA_BUFFER && kind & ACCESS_STORES)
            write_back_note_store(in_heap, size);
        if (area != AREA_NONE)
            add_to_history(&memory.heap_history[in_heap / WORD], address, size, kind, caller);
    } else if (in_globals < memory.globals_size && size <= memory.globals_size - in_globals) {
        add_to_history(&memory.globals_history[in_globals / WORD], address, size, kind, caller);
    } else {
        stack_check_growth(address, caller);
    }
}

void access_check_alignment(uintptr_t address, unsigned size, const void *caller) {
    unsigned alignment = size < WORD ? size : WORD;
    if (address % alignment != 0)
        REPORT(RULE_MISALIGNED, caller,
               "this access is misaligned: its type needs a multiple of %u, and the address is %lu past one. A device "
               "may fault. Align the data, or copy it with memcpy or through a packed struct.",
               alignment, address % alignment);
}

/* What a thread's table of repeats has for an access. No address of a process reaches the bits above these. */
static inline uint64_t repeat_key(const struct watched *thread, uintptr_t address, unsigned size, uint64_t kind) {
    return address ^ thread->repeat_round ^ (uint64_t)(2 * (unsigned)__builtin_ctz(size) + !!kind) << REPEAT_KIND_SHIFT;
}

static inline uint64_t *repeat_place(struct watched *thread, uintptr_t address, unsigned size, uint64_t kind) {
    return &thread->repeats[!!kind][address / size % REPEATS];
}

static const struct word_history *history_of(uintptr_t address) {
    if (address - memory.heap < EMU_HEAP_SPAN)
        return &memory.heap_history[(address - memory.heap) / WORD];
    return address - memory.globals < memory.globals_size ? &memory.globals_history[(address - memory.globals) / WORD]
                                                          : NULL;
}

/* Only a second access enters the table, so that a pass through a large buffer does not empty it. */
static __attribute__((noinline)) void access_slowly(uintptr_t address, unsigned size, uint64_t kind,
                                                    const void *caller) {
    const struct word_history *word = size <= WORD && (address & (size - 1)) == 0 ? history_of(address) : NULL;
    if (word && history_has(word, watched->stamp | kind | bytes_in_word(address, size))) {
        *repeat_place(watched, address, size, kind) = repeat_key(watched, address, size, kind);
        return;
    }
    access_check_alignment(address, size, caller);
    access_range(address, size, kind, caller);
}

static inline __attribute__((always_inline)) void access_plainly(uintptr_t address, unsigned size, uint64_t kind,
                                                                 const void *caller) {
    struct watched *thread = watched;
    if (thread == NULL)
        return;
    add_work(thread, 1);
    if (__builtin_expect(*repeat_place(thread, address, size, kind) == repeat_key(thread, address, size, kind), 1))
        return;
    uint64_t offset = address - memory.heap, access = thread->stamp | kind | bytes_in_word(address, size);
    if (offset >= EMU_HEAP_SPAN || size > WORD || address % size != 0 || caller != thread->last_caller ||
        thread->slot == NO_SLOT || !is_whole_buffer_grain(offset) ||
        !history_extend(&memory.heap_history[offset / WORD], access | thread->last_site))
        access_slowly(address, size, kind, caller);
}

/* A volatile access is a relaxed atomic one: with a fence on each side, it orders. */
static void access_volatile(uintptr_t address, unsigned size, uint64_t kind, bool is_aligned, const void *caller) {
    if (watched == NULL)
        return;
    RUNTIME_CALL();
    add_sync_work(watched, address);
    if (is_aligned)
        access_check_alignment(address, size, caller);
    access_range(address, size, kind | ACCESS_SYNCHRONISES, caller);
    if (kind & ACCESS_STORES)
        order_store(address, false);
    else
        order_load(address, false);
}

#define DEFINE_HOOKS_OF(verb, kind, size)                                                                              \
    void __tsan_##verb##size(uintptr_t address) {                                                                      \
        access_plainly(address, size, kind, CALLER);                                                                   \
    }                                                                                                                  \
    void __tsan_unaligned_##verb##size(uintptr_t address) {                                                            \
        access_range(address, size, kind, CALLER);                                                                     \
    }                                                                                                                  \
    void __tsan_volatile_##verb##size(uintptr_t address) {                                                             \
        access_volatile(address, size, kind, true, CALLER);                                                            \
    }                                                                                                                  \
    void __tsan_unaligned_volatile_##verb##size(uintptr_t address) {                                                   \
        access_volatile(address, size, kind, false, CALLER);                                                           \
    }
#define DEFINE_HOOKS(size) DEFINE_HOOKS_OF(read, 0, size) DEFINE_HOOKS_OF(write, ACCESS_STORES, size)

DEFINE_HOOKS(1)
DEFINE_HOOKS(2)
DEFINE_HOOKS(4)
DEFINE_HOOKS(8)
DEFINE_HOOKS(16)

void __tsan_read_range(uintptr_t address, size_t size) {
    access_range(address, size, 0, CALLER);
}

void __tsan_write_range(uintptr_t address, size_t size) {
    access_range(address, size, ACCESS_STORES, CALLER);
}

/* The constructor of each instrumented file calls this, before the host has said whether the context is strict. */
void __tsan_init(void) {
    device.instrumented = true;
}
