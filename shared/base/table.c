#include "base/table.h"

// The entry that holds `key`, or the empty one where it would go.
static TableEntry *probe(TableBuckets *buckets, Narrow key) {
    uint32_t mask = buckets->capacity - 1;
    for (uint32_t i = (uint32_t)(key * 0x9E3779B97F4A7C15 >> 32);; i++) {
        TableEntry *entry = &buckets->entries[i & mask];
        Narrow found = LOAD_ACQUIRE(&entry->key);
        if (found == key || !found) return entry;
    }
}

void *table_get(const Table *table, const void *key) {
    TableBuckets *buckets = LOAD_ACQUIRE(&table->buckets);
    if (!buckets) return NULL;
    TableEntry *entry = probe(buckets, narrow(key));
    // A writer may have given the empty entry to another key since.
    return LOAD_ACQUIRE(&entry->key) == narrow(key) ? widen(LOAD_ACQUIRE(&entry->value)) : NULL;
}

static void insert(TableBuckets *buckets, Narrow key, Narrow value) {
    TableEntry *entry = probe(buckets, key);
    if (!entry->key) buckets->used++;
    STORE_RELEASE(&entry->value, value);
    STORE_RELEASE(&entry->key, key);
}

// Readers may still be in the old buckets, which therefore stay in the arena.
static void grow(Table *table, Arena *arena) {
    uint32_t capacity = table->buckets ? table->buckets->capacity * 2 : 4;
    TableBuckets *buckets = arena_allocate(arena, sizeof(TableBuckets) + capacity * sizeof(TableEntry));
    buckets->capacity = capacity;
    TABLE_EACH (entry, table) insert(buckets, entry->key, entry->value);
    STORE_RELEASE(&table->buckets, buckets);
}

void table_put(Table *table, Arena *arena, const void *key, const void *value) {
    TableBuckets *buckets = table->buckets;
    bool is_new = !buckets || !probe(buckets, narrow(key))->key;
    if (is_new && (!buckets || buckets->used >= buckets->capacity / 4 * 3)) grow(table, arena);
    insert(table->buckets, narrow(key), narrow(value));
}

TableEntry *table_next(const Table *table, TableEntry *previous) {
    TableBuckets *buckets = table->buckets;
    if (!buckets) return NULL;
    for (TableEntry *entry = previous ? previous + 1 : buckets->entries; entry < buckets->entries + buckets->capacity;
         entry++) {
        if (entry->value) return entry;
    }
    return NULL;
}
