/* The latest accesses to each word, and the races among them. This is inline because every access comes here. */
#ifndef EMU_CHECK_HISTORY_H_
#define EMU_CHECK_HISTORY_H_

#include "watched.h"

#define SMALLEST_PAGE 4096

static inline uint64_t record_at(const struct word_history *word, unsigned index) {
    return atomic_load_explicit(&word->records[index], memory_order_relaxed);
}

/* Whether the thread has made this access since it last released anything. A store stands for a load too. */
static inline bool history_has(const struct word_history *word, uint64_t access) {
    uint64_t relevant = RECORD_STAMP | ACCESS_SYNCHRONISES | (access & (ACCESS_STORES | RECORD_BYTES));
#pragma GCC unroll 4
    for (unsigned i = 0; i < RECORDS_PER_WORD; i++)
        if ((record_at(word, i) & relevant) == access)
            return true;
    return false;
}

/*
 * For a loop that goes through memory which no one else has used: extends the word's only record if that is its own,
 * and starts one for a load. Returns whether that has recorded new bytes.
 */
static inline bool history_extend(struct word_history *word, uint64_t access) {
    /* Reading a fresh page before writing it would cost a second fault. */
    if ((uintptr_t)word % SMALLEST_PAGE == 0)
        atomic_fetch_or(&word->records[0], 0);
    uint64_t first = record_at(word, 0);
    if (first & access & RECORD_BYTES || (record_at(word, 1) | record_at(word, 2) | record_at(word, 3)) != 0)
        return false;
    if ((first ^ access) > RECORD_BYTES)
        return first == 0 && !(access & ACCESS_STORES) &&
               atomic_compare_exchange_strong(&word->records[0], &first, access);
    atomic_store_explicit(&word->records[0], first | access, memory_order_relaxed);
    return true;
}

#endif
