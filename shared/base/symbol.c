#include "base/symbol.h"

#include "base/arena.h"
#include "base/lock.h"
#include <stdlib.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

// The hash is repeated here so that a probe touches no symbol but the one that it finds.
typedef struct Bucket {
    uint32_t hash;
    Narrow symbol;
} Bucket;

typedef struct SymbolSet {
    Bucket *buckets;
    uint32_t capacity, count;
} SymbolSet;

static LAYERED SymbolSet frozen;  // Read without the lock.
static SymbolSet added;           // In a malloc block.
static Arena texts = {.source = 1 + SECTION_CONSTANT};
static Lock lock = LOCK_INITIALIZER;

static const Symbol *find_in(const SymbolSet *set, uint32_t hash, const char *text, size_t length) {
    if (!set->count) return NULL;
    for (uint32_t i = hash;; i++) {
        Bucket bucket = set->buckets[i & (set->capacity - 1)];
        const Symbol *symbol = widen(bucket.symbol);
        if (!symbol) return NULL;
        if (bucket.hash == hash && symbol->length == length && memcmp(symbol->text, text, length) == 0) return symbol;
    }
}

static void insert(SymbolSet *set, Bucket bucket) {
    uint32_t i = bucket.hash;
    while (set->buckets[i & (set->capacity - 1)].symbol) i++;
    set->buckets[i & (set->capacity - 1)] = bucket;
    set->count++;
}

static void insert_all(SymbolSet *set, const SymbolSet *from) {
    for (uint32_t i = 0; i < from->capacity; i++) {
        if (from->buckets[i].symbol) insert(set, from->buckets[i]);
    }
}

static bool is_crowded(uint32_t count, uint32_t capacity) { return count >= capacity / 3 * 2; }

static void grow_added(void) {
    uint32_t capacity = MAX(added.capacity * 4, 256);
    SymbolSet grown = {checked_allocation(calloc(capacity, sizeof(Bucket))), capacity, 0};
    insert_all(&grown, &added);
    free(added.buckets);
    added = grown;
}

static const Symbol *add(uint32_t hash, const char *text, size_t length) {
    if (is_crowded(added.count, added.capacity)) grow_added();
    Symbol *symbol = arena_allocate(&texts, offsetof(Symbol, text) + length + 1);
    symbol->hash = hash;
    symbol->length = (uint16_t)length;
    memcpy(symbol->text, text, length);
    insert(&added, (Bucket){hash, narrow(symbol)});
    return symbol;
}

static const Symbol *look_up(const char *text, size_t length, bool add_if_absent) {
    uint32_t hash = (uint32_t)XXH3_64bits(text, length);
    const Symbol *symbol = find_in(&frozen, hash, text, length);
    if (symbol) return symbol;
    LOCK_SCOPE(&lock);
    symbol = find_in(&added, hash, text, length);
    return symbol || !add_if_absent ? symbol : add(hash, text, length);
}

const Symbol *symbol_intern(const char *text, size_t length) {
    CHECK(length <= SYMBOL_MAX_LENGTH);
    return look_up(text, length, true);
}

const Symbol *symbol_of(const char *text) { return symbol_intern(text, strlen(text)); }

const Symbol *symbol_find(const char *text, size_t length) { return look_up(text, length, false); }

void symbols_freeze(void) {
    uint32_t capacity = 256;
    while (is_crowded(frozen.count + added.count, capacity)) capacity *= 2;
    SymbolSet all = {ARENA_ARRAY(&texts, Bucket, capacity), capacity, 0};
    insert_all(&all, &frozen);
    insert_all(&all, &added);
    frozen = all;
    free(added.buckets);
    added = (SymbolSet){0};
}
