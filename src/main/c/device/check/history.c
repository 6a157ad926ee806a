/* Adds accesses to the history of their words, and finds the races there. */

#include <sys/mman.h>

#include "history.h"

#define SMALLEST_PAGE 4096
#define SLOW_PATH_WORK 4

/* A flag is stored just after the fence that publishes the data. Whoever has seen the flag may go on to reset it. */
static bool is_in_past(uint64_t record) {
    uint32_t time = record_time(record) - !!(record & ACCESS_SYNCHRONISES);
    return time <= clock_get(&watched->clock, record_slot(record));
}

static bool conflict(uint64_t a, uint64_t b) {
    return (a | b) & ACCESS_STORES && !(a & b & ACCESS_SYNCHRONISES);
}

/* Returns what is still worth keeping of an earlier record of the same bytes. */
static uint64_t supersede(uint64_t record, uint64_t access) {
    if (!is_in_past(record)) {
        if (!conflict(record, access))
            return record;
        report_race(access, record);
    }
    if (!(access & ACCESS_STORES))
        return record & ACCESS_STORES ? record : 0;
    record &= ~(access & RECORD_BYTES);
    return record & RECORD_BYTES ? record : 0;
}

/* A full history drops a load before a store, and last of all a store that has not been written back. */
static unsigned worth(uint64_t record) {
    if (!(record & ACCESS_STORES))
        return record ? 1 : 0;
    return record_time(record) > slots[record_slot(record)].written_back ? 3 : 2;
}

/* Fails if another thread has changed the word's history meanwhile. */
static bool try_to_add(struct word_history *word, uint64_t access) {
    unsigned place = 0, least_worth = ~0u;
    uint64_t replaced = 0;
    for (unsigned i = 0; i < RECORDS_PER_WORD; i++) {
        uint64_t record = record_at(word, i), kept = record;
        bool is_own = (record ^ access) <= RECORD_BYTES;
        if (!is_own && record & access & RECORD_BYTES)
            kept = supersede(record, access);
        if (kept != record && !atomic_compare_exchange_strong(&word->records[i], &record, kept))
            return false;
        unsigned its_worth = is_own ? 0 : 1 + worth(kept);
        if (its_worth < least_worth)
            place = i, least_worth = its_worth, replaced = kept;
    }
    /* A load must not push out the record of a store that the outside may yet miss. */
    if (!(access & ACCESS_STORES) && worth(replaced) == 3)
        return true;
    return atomic_compare_exchange_strong(&word->records[place], &replaced,
                                          least_worth == 0 ? replaced | access : access);
}

static void add(struct word_history *word, uint64_t access, uint64_t site) {
    /* Reading a fresh page before writing it would cost a second fault. */
    if ((uintptr_t)word % SMALLEST_PAGE == 0)
        atomic_fetch_or(&word->records[0], 0);
    uint64_t none = record_at(word, 0) | record_at(word, 1) | record_at(word, 2) | record_at(word, 3);
    if (none != 0 && history_has(word, access))
        return;
    add_work(watched, SLOW_PATH_WORK);
    access |= site << SITE_SHIFT;
    if (none != 0 || !atomic_compare_exchange_strong(&word->records[0], &none, access))
        while (!try_to_add(word, access))
            continue;
}

void history_add_range(struct word_history *word, uintptr_t address, uint64_t size, uint64_t kind, const void *caller) {
    if (watched->slot == NO_SLOT)
        return;
    uint32_t site = site_of(caller);
    for (uintptr_t end = address + size; address < end; address += WORD - address % WORD, word++)
        add(word, watched->stamp | kind | emu_bytes_in_word(address, end - address), site);
}

static void check_against_block(uint64_t offset, uint64_t kind, const void *caller) {
    for (unsigned i = 0; i < RECORDS_PER_WORD; i++) {
        uint64_t load = memory.block_history[offset / BLOCK].records[i];
        if (load && !is_in_past(load))
            report_race(kind | (uint64_t)site_of(caller) << SITE_SHIFT, load);
    }
}

/*
 * A load of a whole block that no kernel has stored to has one record. It is added before the second look for stores,
 * and a store is noted before it looks at that record, so of two that race at least one sees the other.
 */
static bool add_load_of_block(uint64_t offset, const void *caller) {
    if (write_back_has_had_stores(offset))
        return false;
    add(&memory.block_history[offset / BLOCK], watched->stamp | RECORD_BYTES, site_of(caller));
    return !write_back_has_had_stores(offset);
}

void history_add_to_buffer(uint64_t offset, uint64_t size, uint64_t kind, const void *caller) {
    for (uint64_t end = offset + size, part; offset < end && watched->slot != NO_SLOT; offset += part) {
        part = BLOCK - offset % BLOCK < end - offset ? BLOCK - offset % BLOCK : end - offset;
        if (kind & ACCESS_STORES)
            check_against_block(offset, kind, caller);
        if (kind != 0 || part < BLOCK || !add_load_of_block(offset, caller))
            history_add_range(&memory.heap_history[offset / WORD], offset, part, kind, caller);
    }
}

bool history_has_own_store(uintptr_t address, uint64_t size) {
    const struct word_history *word = &memory.heap_history[(address - memory.heap) / WORD];
    for (unsigned i = 0; i < RECORDS_PER_WORD; i++) {
        uint64_t record = record_at(word, i);
        if (record & ACCESS_STORES && record & emu_bytes_in_word(address, size) &&
            record_slot(record) == watched->slot && record_time(record) >= watched->first_time)
            return true;
    }
    return false;
}

static void clear_words(struct word_history *word, const struct word_history *end) {
    for (; word < end; word++)
        for (unsigned i = 0; i < RECORDS_PER_WORD; i++)
            if (record_at(word, i) != 0)
                word->records[i] = 0;
}

/* Whole pages go back to the system, so that the history's size follows the heap that is in use. */
static void forget(struct word_history *first, const struct word_history *end) {
    uintptr_t page = (uintptr_t)getpagesize();
    uintptr_t first_page = ((uintptr_t)first + page - 1) / page * page, end_page = (uintptr_t)end / page * page;
    if (first_page < end_page) {
        clear_words(first, (void *)first_page);
        madvise((void *)first_page, end_page - first_page, MADV_DONTNEED);
        first = (void *)end_page;
    }
    clear_words(first, end);
}

void history_forget(uint64_t offset, uint64_t size) {
    forget(&memory.heap_history[offset / WORD], &memory.heap_history[(offset + size + WORD - 1) / WORD]);
    forget(&memory.block_history[(offset + BLOCK - 1) / BLOCK], &memory.block_history[(offset + size) / BLOCK]);
}
