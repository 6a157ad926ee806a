/* Adds up the frames of a thread, as a device would need them. */
#include "device/base/runtime_call.h"
#include "watched.h"

/* Calling hooks makes a function save registers that it otherwise would not. This many bytes hold them all. */
#ifdef __x86_64__
#define INSTRUMENTATION_BYTES 48
#else
#define INSTRUMENTATION_BYTES 80
#endif

#define MAX_DEPTH LENGTH(watched->frames)

static uintptr_t total_with(const struct frame *above, uintptr_t bottom, const void *caller) {
    uintptr_t size = above->bottom - bottom;
    size = size > INSTRUMENTATION_BYTES + SMALLEST_FRAME_BYTES ? size - INSTRUMENTATION_BYTES : SMALLEST_FRAME_BYTES;
    if (above->total <= DEVICE_STACK_BYTES && above->total + size > DEVICE_STACK_BYTES)
        REPORT(RULE_STACK, caller,
               "the thread needs at least %lu bytes of stack here, and a device gives it %d. Move large variables to "
               "the heap, and turn deep recursion into a loop.",
               above->total + size, DEVICE_STACK_BYTES);
    return above->total + size;
}

/* The first frame is that of the stub which unpacks the arguments, and does not count. */
void __tsan_func_entry(void *unused) {
    (void)unused;
    struct watched *thread = watched;
    if (thread == NULL)
        return;
    add_work(thread, 1);
    unsigned depth = thread->depth++;
    uintptr_t bottom = (uintptr_t)__builtin_dwarf_cfa();
    if (depth < MAX_DEPTH)
        thread->frames[depth] =
            (struct frame){bottom, depth ? total_with(&thread->frames[depth - 1], bottom, CALLER) : 0};
}

void __tsan_func_exit(void) {
    if (watched)
        watched->depth--;
}

/* An array of variable length enlarges a frame after its function has begun, and shows only when it is used. */
void stack_check_growth(uintptr_t address, const void *caller) {
    unsigned depth = watched->depth;
    if (depth >= 2 && depth <= MAX_DEPTH && address < watched->frames[depth - 1].bottom &&
        address > (uintptr_t)__builtin_dwarf_cfa() && watched->frames[depth - 1].total <= DEVICE_STACK_BYTES)
        total_with(&watched->frames[depth - 2], address, caller);
}
