// Emptying the emptiest regions, a few in each young collection.
//
// When marking ends they are dealt into batches, and nothing is allocated in them from then on. Each batch has the set
// of old cards that may refer to it. The sweeper fills these in, and young collections add what they see change; so
// the write barrier need do no more than it does for them.
#pragma once

#include "heap/old.h"
#include "heap/scan.h"

typedef struct Defragmentation {
    bool is_active;
    uint8_t first_batch, last_batch;  // Those that the young collection under way evacuates; or 1 and 0.
} Defragmentation;

extern Defragmentation defragmentation;

// 0 for an object that stays.
static inline uint8_t batch_of(Ref ref) { return heap.region_batches[region_of(ref)]; }

static inline uint64_t *batch_cards(uint8_t batch) { return heap.card_sets + batch * heap.card_set_length; }

// Whether the young collection under way moves the object, if it lives.
static inline bool is_condemned(Ref ref) {
    return is_young(ref) ||
           (UNLIKELY(defragmentation.last_batch) && (uint8_t)(batch_of(ref) - 1) < defragmentation.last_batch);
}

// Notes that `card`, in the old object `holder`, refers to `value`. Any thread.
void defragment_remember_slow(uint8_t batch, size_t card);
static inline void defragment_remember(Ref holder, size_t card, Ref value) {
    uint8_t batch = batch_of(value);
    if (UNLIKELY(batch) && batch != batch_of(holder)) defragment_remember_slow(batch, card);
}

// For the heap checker.
bool defragment_is_remembered(Ref holder, size_t card, Ref value);

// Once marking is done, before old_begin_sweeping: chooses the regions, if that is worth it.
void defragment_begin(void);

// Once all is swept, before a young collection: chooses the batches that it can take on in `nanos`, if any.
void defragment_choose(int64_t nanos);

// For that collection, when it has moved their objects.
void defragment_free_regions(void);

// Leaves the remaining regions as they are.
void defragment_end(void);
