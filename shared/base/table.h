// A hash table from metadata pointers (a Symbol, a Class) to metadata pointers, which can live in a layer.
// Lookups need no lock; writers exclude each other. A zeroed Table is empty.
#pragma once

#include "base/arena.h"

typedef struct TableEntry {
    Narrow key, value;
} TableEntry;

typedef struct TableBuckets {
    uint32_t capacity, used;
    TableEntry entries[];
} TableBuckets;

typedef struct Table {
    TableBuckets *buckets;
} Table;

// A key that stands for a hash, and so is never NULL. Only 31 of its bits count.
static inline const void *table_key_of_hash(uint64_t hash) { return widen((Narrow)hash | 1); }

// Returns NULL if `key` is absent.
void *table_get(const Table *table, const void *key);

// Adds or replaces; a NULL value removes. Both pointers lie in a section.
void table_put(Table *table, Arena *arena, const void *key, const void *value);

// The entry with a value that follows `previous` (NULL for the first), or NULL. No key may be added meanwhile.
TableEntry *table_next(const Table *table, TableEntry *previous);
#define TABLE_EACH(entry, table)                                                                                       \
    for (TableEntry * (entry) = table_next(table, NULL); entry; (entry) = table_next(table, entry))
