#include "base/intern_set.h"

#include <stdlib.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { MIN_CAPACITY = 256 };

uint32_t intern_hash(Bytes bytes) { return (uint32_t)XXH3_64bits(bytes.data, bytes.length) | 1U << 31; }

static void insert(InternSet *set, InternBucket bucket) {
    uint32_t i = bucket.hash;
    while (set->buckets[i & (set->capacity - 1)].item) i++;
    InternBucket *place = &set->buckets[i & (set->capacity - 1)];
    set->used += !place->hash;
    *place = bucket;
}

static void insert_all(InternSet *set, const InternSet *from) {
    for (uint32_t i = 0; i < from->capacity; i++) {
        if (from->buckets[i].item) insert(set, from->buckets[i]);
    }
}

static uint32_t count_live(const InternSet *set) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < set->capacity; i++) count += set->buckets[i].item != 0;
    return count;
}

static bool is_crowded(uint32_t count, uint32_t capacity) { return count >= capacity / 3 * 2; }

static uint32_t capacity_for(uint32_t count) {
    uint32_t capacity = MIN_CAPACITY;
    while (is_crowded(count, capacity)) capacity *= 2;
    return capacity;
}

static void rebuild(InternSet *set) {
    uint32_t capacity = capacity_for(count_live(set) * 2);
    InternSet rebuilt = {checked_allocation(calloc(capacity, sizeof(InternBucket))), capacity, 0};
    insert_all(&rebuilt, set);
    free(set->buckets);
    *set = rebuilt;
}

void intern_set_add(InternSet *added, InternBucket bucket) {
    if (is_crowded(added->used, added->capacity)) rebuild(added);
    insert(added, bucket);
}

void intern_set_freeze(InternSet *frozen, InternSet *added, Arena *arena) {
    uint32_t capacity = capacity_for(frozen->used + count_live(added));
    InternSet all = {ARENA_ARRAY(arena, InternBucket, capacity), capacity, 0};
    insert_all(&all, frozen);
    insert_all(&all, added);
    *frozen = all;
    free(added->buckets);
    *added = (InternSet){0};
}
