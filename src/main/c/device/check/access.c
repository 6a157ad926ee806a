/* The hooks that -fsanitize=thread calls before each load and store. The compilers chose their names. */
#include "device/base/runtime_call.h"
#include "history.h"

static void access_heap(enum area area, uintptr_t address, uint64_t size, uint64_t kind, const void *caller) {
    uint64_t offset = address - memory.heap;
    frames_check(area, address, size, kind, caller);
    if (area == AREA_WINDOW) {
        windows_check(address, size, kind, caller);
        history_add_range(&memory.heap_history[offset / WORD], address, size, kind, caller);
        return;
    }
    if (kind & ACCESS_STORES)
        write_back_note_store(offset, size);
    else
        unwritten_check_load(offset, size, caller);
    history_add_to_buffer(offset, size, kind, caller);
}

enum area access_record(uintptr_t address, uint64_t size, uint64_t kind, const void *caller) {
    uint64_t in_heap = address - memory.heap, in_globals = address - memory.globals;
    enum area area = in_heap < memory.heap_span ? buffers_check(in_heap, size, kind, caller) : AREA_NONE;
    if (area != AREA_NONE)
        access_heap(area, address, size, kind, caller);
    else if (in_globals < memory.globals_size && size <= memory.globals_size - in_globals)
        history_add_range(&memory.globals_history[in_globals / WORD], address, size, kind, caller);
    else
        stack_check_growth(address, caller);
    return area;
}

void access_prepare_store(enum area area, uintptr_t address, uint64_t size) {
    if (area == AREA_WINDOW)
        windows_hold_store(address, size);
    else if (area == AREA_BUFFER)
        unwritten_note_store(address - memory.heap, size);
}

void access_range(uintptr_t address, uint64_t size, uint64_t kind, const void *caller) {
    if (watched == NULL || size == 0)
        return;
    enum area area = access_record(address, size, kind, caller);
    if (kind & ACCESS_STORES)
        access_prepare_store(area, address, size);
}

void access_check_alignment(uintptr_t address, unsigned size, const void *caller) {
    unsigned alignment = size < WORD ? size : WORD;
    if (address % alignment != 0)
        REPORT(RULE_MISALIGNED, caller,
               "this access is misaligned: its type needs a multiple of %u, and the address is %lu past one. A device "
               "may fault. Align the data, or copy it with memcpy or through a packed struct.",
               alignment, address % alignment);
}

/* What a thread's table of repeats has for an access. Eight times an address stays below the bits of the round. */
static inline uint64_t repeat_key(const struct watched *thread, uintptr_t address, unsigned size) {
    return thread->shortcuts.round + address * 8 + (unsigned)__builtin_ctz(size);
}

static inline uint64_t *repeat_place(struct watched *thread, uintptr_t address, unsigned size, uint64_t kind) {
    return &thread->shortcuts.repeats[!!kind][address / size % LENGTH(*thread->shortcuts.repeats)];
}

static const struct word_history *history_of(uintptr_t address) {
    if (address - memory.heap < memory.heap_span)
        return &memory.heap_history[(address - memory.heap) / WORD];
    return address - memory.globals < memory.globals_size ? &memory.globals_history[(address - memory.globals) / WORD]
                                                          : NULL;
}

/* Only a second access enters the table of repeats, so that a pass through a large buffer does not empty it. */
static bool is_repeat(uintptr_t address, unsigned size, uint64_t kind) {
    const struct word_history *word = size <= WORD ? history_of(address) : NULL;
    /* Each store through a window must be held, however often the thread has made it before. */
    if (word == NULL || (kind & ACCESS_STORES && buffers_is_window(address)) ||
        !history_has(word, watched->stamp | kind | emu_bytes_in_word(address, size)))
        return false;
    *repeat_place(watched, address, size, kind) = repeat_key(watched, address, size);
    return true;
}

static __attribute__((noinline)) void access_slowly(uintptr_t address, unsigned size, uint64_t kind, const void *caller,
                                                    struct doca4j_emu_sweep *sweep) {
    if ((address & (size - 1)) != 0) {
        access_check_alignment(address, size, caller);
        access_range(address, size, kind, caller);
    } else if (!sweep_continue(sweep, address, size, kind, caller) && !is_repeat(address, size, kind)) {
        access_range(address, size, kind, caller);
        sweep_expect(sweep, address, size, kind, caller);
    }
}

/* Nearly all accesses repeat an earlier one or go on with a sweep. doca4j_emu_inline_hooks.h does the same. */
static inline __attribute__((always_inline)) void access_plainly(uintptr_t address, unsigned size, uint64_t kind) {
    struct watched *thread = watched;
    if (thread == NULL)
        return;
    add_work(thread, 1);
    if (__builtin_expect(*repeat_place(thread, address, size, kind) == repeat_key(thread, address, size), 1))
        return;
    /* This is inlined into a hook, so the caller is the kernel. Two calls are at least 4 bytes apart. */
    const void *caller = CALLER;
    struct doca4j_emu_sweep *sweep =
        &thread->shortcuts.sweeps[!!kind][(uintptr_t)caller / 4 % LENGTH(*thread->shortcuts.sweeps)];
    if (__builtin_expect(address == sweep->next && address < sweep->limit && caller == sweep->caller, 1))
        sweep->next = address + size;
    else
        access_slowly(address, size, kind, caller, sweep);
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
        access_plainly(address, size, kind);                                                                           \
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
