#include "heap/sweeper.h"

#include "heap/defragment.h"

static size_t next_region, end_region;

void sweeper_begin(void) {
    old_begin_sweeping();
    next_region = regions_first();
    end_region = regions_end();
}

typedef struct Source {
    Ref holder;
    size_t card;
} Source;

// What the program stores from now on, the next young collection sees.
SCAN_INLINE void remember(Ref *place, void *context) {
    const Source *source = context;
    defragment_remember(source->holder, source->card, __atomic_load_n(place, __ATOMIC_RELAXED));
}

static void remember_references(Ref start, Ref end) {
    for (size_t card = start / CARD_WORDS; card < end / CARD_WORDS; card++) {
        if (heap.marks[card + 4]) card_prefetch(card + 4);
        CARD_EACH_MARKED (object, card) scan_object_in_card(object, card, NULL, remember, &(Source){object, card});
    }
}

static void sweep(size_t region) {
    Ref start = region_start(region), end = region_start(region + 1);
    if (defragmentation.is_active) remember_references(start, end);
    Holes holes = {0};
    for (Ref dead = marks_next_clear(start, end), alive; dead < end; dead = marks_next_clear(alive, end)) {
        alive = marks_next(dead, end);
        holes_add(&holes, (uint8_t *)object_at(dead), (size_t)(alive - dead) << REF_SHIFT);
    }
    memset(&heap.marks[start / MARK_BITS], 0, REGION_WORDS / MARK_BITS * sizeof(uint64_t));
    if (!batch_of(start)) holes_publish(&holes);
    old_set_region(region, REGION_IN_USE);
}

bool sweeper_step(void) {
    while (next_region < end_region && heap.region_states[next_region] != REGION_UNSWEPT) next_region++;
    if (next_region == end_region) return false;
    size_t region = next_region++;
    if (heap.region_live[region]) {
        sweep(region);
    } else {
        old_set_region(region, REGION_FREE);
    }
    return true;
}
