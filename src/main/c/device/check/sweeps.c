/*
 * Checks a loop through a buffer one block at a time, and records its accesses only afterwards. That loses nothing, as
 * long as they are recorded before the thread synchronises with another, which it can only do through the runtime.
 */
#include "watched.h"

static void record(struct doca4j_emu_sweep *sweep, uint64_t kind) {
    uint64_t offset = sweep->start - memory.heap, size = sweep->next - sweep->start;
    sweep->start = sweep->next;
    sweep->limit = 0;
    if (size == 0)
        return;
    if (kind & ACCESS_STORES)
        unwritten_note_store(offset, size);
    history_add_to_buffer(offset, size, kind, sweep->caller);
}

static void record_all(uint64_t kind) {
    for (uint64_t *open = &watched->open_sweeps[!!kind]; *open;) {
        int index = __builtin_ctzll(*open);
        *open &= *open - 1;
        record(&watched->shortcuts.sweeps[!!kind][index], kind);
    }
}

void check_record_sweeps(void) {
    record_all(0);
    record_all(ACCESS_STORES);
}

bool sweep_continue(struct doca4j_emu_sweep *sweep, uintptr_t address, unsigned size, uint64_t kind,
                    const void *caller) {
    uint64_t offset = address - memory.heap;
    if (address != sweep->next || caller != sweep->caller || offset >= memory.heap_span)
        return false;
    record(sweep, kind);
    uint64_t room = buffers_live_bytes(offset) & ~(size - 1);
    if (room == 0 || frames_overlap(address, room) || (!(kind & ACCESS_STORES) && unwritten_is_any(offset, room)))
        return false;
    if (kind & ACCESS_STORES)
        write_back_note_store(offset, room);
    *sweep = (struct doca4j_emu_sweep){caller, address, address + size, address + room};
    watched->open_sweeps[!!kind] |= 1ull << (sweep - watched->shortcuts.sweeps[!!kind]);
    return true;
}

void sweep_expect(struct doca4j_emu_sweep *sweep, uintptr_t address, unsigned size, uint64_t kind, const void *caller) {
    record(sweep, kind);
    *sweep = (struct doca4j_emu_sweep){caller, address + size, address + size, 0};
}
