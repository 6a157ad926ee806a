/* The latest accesses to each word, and the races among them. This is inline because every access comes here. */
#ifndef EMU_CHECK_HISTORY_H_
#define EMU_CHECK_HISTORY_H_

#include "watched.h"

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

#endif
