/* What a packet would get from a table. It stands in for traffic, which tables in memory never see. */
#ifndef PATH_SELECTION_H_
#define PATH_SELECTION_H_

#include "table_ops.h"

#define NO_PATH UINT64_MAX

/* The finalizer of SplitMix64. ExpectedTables.java has the same. */
static inline uint64_t scramble(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

static inline uint64_t hash_to_entry(uint64_t packet, uint32_t table_size, int is_identity) {
    return (is_identity ? packet : scramble(packet)) % table_size;
}

/* Looks in the first table. The packets of a disabled entry go to the next enabled one. */
static inline uint64_t select_path(const struct tables *tables, uint64_t packet, uint32_t table_size, int is_identity) {
    uint64_t first = hash_to_entry(packet, table_size, is_identity);
    for (uint64_t step = 0; step < table_size; step++) {
        const struct entry *entry = &tables->entries[(first + step) % table_size];
        if (entry->enabled_at >= entry->disabled_at)
            return tables->resources ? tables->resources[entry->value] : entry->value;
    }
    return NO_PATH;
}

#endif
