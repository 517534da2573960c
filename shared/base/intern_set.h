// The hash sets behind symbols and interned strings. Each of those has a frozen set, which a layer brings and which is
// read without a lock, and a set in a malloc block for what the process has added. A zeroed set is empty.
#pragma once

#include "base/arena.h"

// The hash is repeated here so that a probe touches no item but the one that it finds. A bucket is empty while its hash
// is 0. One whose item has died keeps the hash, so that searches go on past it.
typedef struct InternBucket {
    uint32_t hash, item;
} InternBucket;

typedef struct InternSet {
    InternBucket *buckets;
    uint32_t capacity, used;
} InternSet;

// Never 0.
uint32_t intern_hash(Bytes bytes);

// The item with this hash that `matches` the key, or 0.
static inline __attribute__((always_inline)) uint32_t
intern_set_find(const InternSet *set, uint32_t hash, bool (*matches)(uint32_t item, const void *key), const void *key) {
    if (!set->used) return 0;
    for (uint32_t i = hash;; i++) {
        InternBucket bucket = set->buckets[i & (set->capacity - 1)];
        if (!bucket.hash) return 0;
        if (bucket.hash == hash && bucket.item && matches(bucket.item, key)) return bucket.item;
    }
}

// For an item that is in neither set yet.
void intern_set_add(InternSet *added, InternBucket bucket);

// For the builder: replaces `frozen` with a set in `arena` that has the items of both, and empties `added`.
void intern_set_freeze(InternSet *frozen, InternSet *added, Arena *arena);
