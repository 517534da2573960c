#include "heap/defragment.h"

#include "heap/pauses.h"

enum {
    FULLNESS_STEPS = 16,
    WORST_FULLNESS = 12,   // Fuller regions are not worth moving.
    CRUMB_SHARE = 16,      // Of the old generation: more crumbs than this call for defragmentation.
    BATCHES_IN_PAUSE = 4,  // By their bytes alone; their cards are not known when they are dealt.
};

typedef struct Batch {
    size_t live_bytes, cards;
} Batch;

Defragmentation defragmentation = {.first_batch = 1};
static Batch batches[MAX_BATCHES + 1];
static uint8_t batch_count;

void defragment_remember_slow(uint8_t batch, size_t card) {
    uint64_t *entry = &batch_cards(batch)[card / CARD_GROUP], bit = (uint64_t)1 << card % CARD_GROUP;
    if (__atomic_load_n(entry, __ATOMIC_RELAXED) & bit) return;
    __atomic_fetch_or(entry, bit, __ATOMIC_RELAXED);
    __atomic_fetch_add(&batches[batch].cards, 1, __ATOMIC_RELAXED);
}

bool defragment_is_remembered(Ref holder, size_t card, Ref value) {
    uint8_t batch = batch_of(value);
    return !batch || batch == batch_of(holder) || batch_cards(batch)[card / CARD_GROUP] >> card % CARD_GROUP & 1;
}

static bool starts_large_object(size_t region) {
    size_t next_card = region_start(region + 1) / CARD_WORDS;
    Ref last = heap.marks[next_card] & 1 ? heap.covering[next_card] : 0;
    return region_of(last) == region && object_size(last) > REGION_BYTES / 4;
}

static bool deal(size_t region, size_t batch_bytes) {
    size_t live = heap.region_live[region];
    if (!batch_count || batches[batch_count].live_bytes + live > batch_bytes) {
        if (batch_count == MAX_BATCHES) return false;
        batches[++batch_count] = (Batch){0};
    }
    batches[batch_count].live_bytes += live;
    heap.region_batches[region] = batch_count;
    return true;
}

// The dead space of the chosen regions is lost to the program until they are emptied, so it is no more than what has
// proved to be of no use. As long as objects fit the holes, moving others would gain nothing.
static size_t dead_bytes_to_withhold(void) {
    if (options.stress_gc || heap.is_shrunk) return SIZE_MAX;
    bool has_many_crumbs = old_crumb_bytes() > space_used(&heap.old) / CRUMB_SHARE;
    return old_useless_hole_bytes() + (has_many_crumbs ? old_crumb_bytes() : 0);
}

void defragment_begin(void) {
    size_t batch_bytes = options.stress_gc ? 0 : pauses_bytes_copied_in(pauses_extra_nanos() / BATCHES_IN_PAUSE);
    size_t withheld = 0, most_withheld = dead_bytes_to_withhold();
    for (size_t fullness = 0; fullness < (options.stress_gc ? FULLNESS_STEPS : WORST_FULLNESS); fullness++) {
        for (size_t region = regions_first(); region < regions_end() && withheld < most_withheld; region++) {
            size_t live = heap.region_live[region];
            if (!live || live / (REGION_BYTES / FULLNESS_STEPS) != fullness || starts_large_object(region)) continue;
            if (deal(region, batch_bytes)) withheld += REGION_BYTES - live;
        }
    }
    defragmentation.is_active = batch_count != 0;
}

static void forget_batches(uint8_t last) {
    for (size_t region = regions_first(); region < regions_end(); region++) {
        if (heap.region_batches[region] <= last) heap.region_batches[region] = 0;
    }
    memory_release(batch_cards(defragmentation.first_batch), batch_cards(last + 1));
    defragmentation = (Defragmentation){last < batch_count, last < batch_count ? last + 1 : 1, 0};
    if (!defragmentation.is_active) batch_count = 0;
}

void defragment_end(void) {
    if (defragmentation.is_active) forget_batches(batch_count);
}

static int64_t nanos_for(const Batch *batch) { return pauses_predict(batch->cards, batch->live_bytes); }

void defragment_choose(int64_t nanos) {
    // Objects that very many others refer to stay where they are.
    while (defragmentation.is_active && nanos_for(&batches[defragmentation.first_batch]) > 2 * nanos)
        forget_batches(defragmentation.first_batch);

    Batch all = {0};
    for (uint8_t batch = defragmentation.first_batch; batch <= batch_count; batch++) {
        all = (Batch){all.live_bytes + batches[batch].live_bytes, all.cards + batches[batch].cards};
        if (2 * all.live_bytes + REGION_BYTES > old_contiguous_free_bytes()) break;
        if (defragmentation.last_batch && (nanos_for(&all) > nanos || options.stress_gc)) break;
        defragmentation.last_batch = batch;
    }
    if (!defragmentation.last_batch) defragment_end();
}

static uint8_t *end_of_moved(Ref object) {
    const Object *header = object_at(object);
    return (uint8_t *)header + object_size(is_forwarded(header) ? forwardee(header) : object);
}

// An object that reaches in from the region below stays; one that reached out into the region above has left.
static void free_region(size_t region, Holes *holes) {
    uint8_t *start = (uint8_t *)object_at(region_start(region)), *end = start + REGION_BYTES;
    Ref last = end < heap.old.top ? heap.covering[card_index(end)] : 0;
    if (region_of(last) == region && heap.region_states[region + 1] != REGION_FREE)
        old_fill(end, (size_t)(end_of_moved(last) - end));
    Ref first = heap.covering[card_index(start)];
    if (region_of(first) == region) {
        old_set_region(region, REGION_FREE);
    } else if (end_of_moved(first) < end) {
        holes_add(holes, end_of_moved(first), (size_t)(end - end_of_moved(first)));
    }
}

void defragment_free_regions(void) {
    Holes holes = {0};
    for (size_t region = regions_first(); region < regions_end(); region++) {
        if (is_condemned(region_start(region))) free_region(region, &holes);
    }
    holes_publish(&holes);
    forget_batches(defragmentation.last_batch);
}
