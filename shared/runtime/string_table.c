// Interned strings: those of the layers in a read-only table, and this process's own in one that holds them weakly.
#include "base/lock.h"
#include "runtime/java_string.h"
#include "runtime/string_text.h"
#include <stdlib.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

// A bucket is empty while its hash is 0. One whose string has died keeps the hash, so that searches go on past it.
typedef struct Bucket {
    uint32_t hash;
    Ref string;
} Bucket;

typedef struct StringSet {
    Bucket *buckets;
    uint32_t capacity, used;
} StringSet;

enum { MIN_CAPACITY = 256 };

static LAYERED StringSet frozen;  // Read without the lock.
static StringSet added;           // In a malloc block.
static Lock lock = LOCK_INITIALIZER;

static uint32_t hash_of(StringText text) {
    return (uint32_t)XXH3_64bits(text.bytes.data, text.bytes.length) | 1U << 31;
}

static bool has_text(Ref string, StringText text) {
    StringText own = string_text(string);
    return own.coder == text.coder && own.bytes.length == text.bytes.length &&
           memcmp(own.bytes.data, text.bytes.data, text.bytes.length) == 0;
}

static Ref find_in(const StringSet *set, uint32_t hash, StringText text) {
    if (!set->used) return 0;
    for (uint32_t i = hash;; i++) {
        Bucket bucket = set->buckets[i & (set->capacity - 1)];
        if (!bucket.hash) return 0;
        if (bucket.hash == hash && bucket.string && has_text(bucket.string, text)) return bucket.string;
    }
}

static void insert(StringSet *set, Bucket bucket) {
    uint32_t i = bucket.hash;
    while (set->buckets[i & (set->capacity - 1)].string) i++;
    Bucket *place = &set->buckets[i & (set->capacity - 1)];
    set->used += !place->hash;
    *place = bucket;
}

static void insert_all(StringSet *set, const StringSet *from) {
    for (uint32_t i = 0; i < from->capacity; i++) {
        if (from->buckets[i].string) insert(set, from->buckets[i]);
    }
}

static uint32_t count_live(const StringSet *set) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < set->capacity; i++) count += set->buckets[i].string != 0;
    return count;
}

static bool is_crowded(uint32_t count, uint32_t capacity) { return count >= capacity / 3 * 2; }

static uint32_t capacity_for(uint32_t count) {
    uint32_t capacity = MIN_CAPACITY;
    while (is_crowded(count, capacity)) capacity *= 2;
    return capacity;
}

static void rebuild_added(void) {
    uint32_t capacity = capacity_for(count_live(&added) * 2);
    StringSet rebuilt = {checked_allocation(calloc(capacity, sizeof(Bucket))), capacity, 0};
    insert_all(&rebuilt, &added);
    free(added.buckets);
    added = rebuilt;
}

// The interned string with `text`. If there is none, `candidate` becomes it, unless that is 0.
static Ref look_up(StringText text, Ref candidate) {
    uint32_t hash = hash_of(text);
    Ref string = find_in(&frozen, hash, text);
    if (string) return string;
    LOCK_SCOPE(&lock);
    string = find_in(&added, hash, text);
    if (string || !candidate) return string;
    if (is_crowded(added.used, added.capacity)) rebuild_added();
    insert(&added, (Bucket){hash, candidate});
    return candidate;
}

Ref string_intern(Thread *t UNUSED, Ref string) { return look_up(string_text(string), string); }

Ref string_intern_symbol(Thread *t, const Symbol *text) {
    SCRATCH_ARENA(scratch);
    StringText wanted = string_text_of_utf8(&scratch, text->text, text->length);
    Ref string = look_up(wanted, 0);
    if (string) return string;
    string = string_from_text(t, wanted);
    return string ? look_up(wanted, string) : 0;
}

void strings_visit_interned(RefVisitor visit, void *context) {
    for (uint32_t i = 0; i < added.capacity; i++) {
        if (added.buckets[i].string) visit(&added.buckets[i].string, context);
    }
}

void strings_visit_shared(void (*visit)(Ref string, void *context), void *context) {
    for (uint32_t i = 0; i < frozen.capacity; i++) {
        if (frozen.buckets[i].string) visit(frozen.buckets[i].string, context);
    }
}

static void check_pinned(Ref *string, void *context UNUSED) { CHECK(heap_is_pinned(*string)); }

void strings_freeze(void) {
    static Arena arena = {.source = 1 + SECTION_CONSTANT};
    strings_visit_interned(check_pinned, NULL);
    uint32_t capacity = capacity_for(frozen.used + count_live(&added));
    StringSet all = {ARENA_ARRAY(&arena, Bucket, capacity), capacity, 0};
    insert_all(&all, &frozen);
    insert_all(&all, &added);
    frozen = all;
    free(added.buckets);
    added = (StringSet){0};
}
