/* Finds heap stores that the host or the NIC reads before their own thread has written them back. */
#include "device/base/runtime_call.h"
#include "history.h"

#define CHUNK 4096

/* Whether a kernel has ever stored to each chunk of the heap, so that a large copy reads little history. */
static atomic_bool *stored_chunks;

void write_back_init(void) {
    stored_chunks = reserve_zeroes(memory.heap_span / CHUNK);
}

void write_back_note_store(uint64_t offset, uint64_t size) {
    for (uint64_t chunk = offset / CHUNK; chunk * CHUNK < offset + size; chunk++)
        if (!stored_chunks[chunk])
            stored_chunks[chunk] = true;
    struct slot *slot = &slots[watched->slot];
    if (!slot->has_unwritten_stores && !atomic_exchange(&slot->has_unwritten_stores, true))
        device.shared->threads_with_unwritten_stores++;
}

bool write_back_has_had_stores(uint64_t offset) {
    return stored_chunks[offset / CHUNK];
}

/* A chunk at either end of a freed buffer may hold another buffer too. */
void write_back_forget(uint64_t offset, uint64_t size) {
    for (uint64_t chunk = (offset + CHUNK - 1) / CHUNK; chunk < (offset + size) / CHUNK; chunk++)
        if (stored_chunks[chunk])
            stored_chunks[chunk] = false;
}

void write_back_settle(uint32_t slot, uint32_t time) {
    slots[slot].written_back = time;
    if (slots[slot].has_unwritten_stores && atomic_exchange(&slots[slot].has_unwritten_stores, false))
        device.shared->threads_with_unwritten_stores--;
}

void check_write_back(void) {
    write_back_settle(watched->slot, record_time(watched->stamp));
    order_leave_for_outside();
    order_fence();
}

void doca4j_emu_heap_writeback(void) {
    RUNTIME_CALL();
    WHEN_CHECKED(check_write_back());
}

typedef void store_visitor(_Atomic uint64_t *place, uint64_t record, uint64_t bytes, const char *reader);

static void visit_stores(uint64_t address, uint64_t size, store_visitor *visit, const char *reader) {
    uint64_t offset = address - memory.heap;
    if (offset >= memory.heap_span || size > memory.heap_span - offset ||
        device.shared->threads_with_unwritten_stores == 0)
        return;
    for (uint64_t end = offset + size, step; offset < end; offset += step - offset % step) {
        step = stored_chunks[offset / CHUNK] ? WORD : CHUNK;
        struct word_history *word = &memory.heap_history[offset / WORD];
        for (unsigned i = 0; step == WORD && i < RECORDS_PER_WORD; i++) {
            uint64_t record = record_at(word, i), bytes = record & emu_bytes_in_word(offset, end - offset);
            if (record & ACCESS_STORES && bytes)
                visit(&word->records[i], record, bytes, reader);
        }
    }
}

/* A reader that polls may come between a store and its write-back. That is harmless until the thread has signalled. */
static void report_if_missing(_Atomic uint64_t *place, uint64_t record, uint64_t bytes, const char *reader) {
    (void)place, (void)bytes;
    const struct slot *slot = &slots[record_slot(record)];
    if (record_time(record) <= slot->signalled && record_time(record) > slot->written_back)
        report(RULE_WRITE_BACK, record_site(record), slot->kernel,
               "%s reads this store before its thread has written it back, so on a device it may get old data. Call "
               "__dpa_thread_memory_writeback() after the store, in the same thread.",
               reader);
}

void check_outside_read(uint64_t address, uint64_t size, enum emu_reader reader) {
    visit_stores(address, size, report_if_missing, reader == EMU_READER_HOST ? "the host" : "the NIC");
}

static void overwrite(_Atomic uint64_t *place, uint64_t record, uint64_t bytes, const char *reader) {
    (void)reader;
    uint64_t rest = record & ~bytes;
    atomic_compare_exchange_strong(place, &record, rest & RECORD_BYTES ? rest : 0);
}

void check_outside_write(uint64_t address, uint64_t size) {
    visit_stores(address, size, overwrite, NULL);
}
