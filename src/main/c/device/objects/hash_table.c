#include "hash_table.h"

#include <search.h>
#include <stdlib.h>

#include "device/base/death.h"
#include "device/base/runtime_call.h"
#include "device/check/check.h"

struct pair {
    uint32_t key;
    uint64_t value;
};

struct hash_table {
    struct device_object object;
    uint64_t capacity, count;
    void *entries;
};

static void init(void *object, const uint64_t *details) {
    ((struct hash_table *)object)->capacity = details[0];
}

static void release(void *object) {
    tdestroy(((struct hash_table *)object)->entries, free);
}

const struct object_class hash_table_class = {sizeof(struct hash_table), init, release, NULL};

static int compare_keys(const void *left, const void *right) {
    uint32_t a = ((const struct pair *)left)->key, b = ((const struct pair *)right)->key;
    return (a > b) - (a < b);
}

static struct pair *find(const struct hash_table *table, uint32_t key) {
    struct pair **found = tfind(&(struct pair){.key = key}, &table->entries, compare_keys);
    return found ? *found : NULL;
}

void doca_dpa_dev_hash_table_add(doca_dpa_dev_hash_table_t ht_handle, uint32_t key, uint64_t value) {
    LOCKED_CALL();
    struct hash_table *table = SHARED(ht_handle, EMU_HASH_TABLE);
    struct pair *entry = find(table, key);
    if (entry == NULL) {
        RULE(table->count < table->capacity, "%s: the table of %lu entries is full", __func__, table->capacity);
        entry = device_alloc(sizeof(*entry));
        entry->key = key;
        if (tsearch(entry, &table->entries, compare_keys) == NULL)
            abort();
        table->count++;
    }
    entry->value = value;
    WHEN_CHECKED(check_release(ht_handle));
}

void doca_dpa_dev_hash_table_remove(doca_dpa_dev_hash_table_t ht_handle, uint32_t key) {
    LOCKED_CALL();
    struct hash_table *table = SHARED(ht_handle, EMU_HASH_TABLE);
    struct pair *entry = find(table, key);
    if (entry) {
        tdelete(entry, &table->entries, compare_keys);
        free(entry);
        table->count--;
    }
}

int doca_dpa_dev_hash_table_find(doca_dpa_dev_hash_table_t ht_handle, uint32_t key, uint64_t *value) {
    uint64_t found;
    {
        LOCKED_CALL();
        const struct pair *entry = find(SHARED(ht_handle, EMU_HASH_TABLE), key);
        WHEN_CHECKED(check_acquire(ht_handle));
        if (entry == NULL)
            return 0;
        found = entry->value;
    }
    *value = found;
    return 1;
}
