// The heap checker: traces from every root and every pinned object, and stops at the first thing that is wrong.
#include "heap/cycle.h"
#include "heap/defragment.h"
#include "heap/walk.h"

static const char *moment;

static _Noreturn void report(const Ref *place, const Object *holder, const char *problem) {
    if (!holder) fatal("heap check %s collecting: the root at %p (%#x) %s", moment, (void *)place, *place, problem);
    fatal("heap check %s collecting: offset %td of a %s (%#x) %s", moment, (uint8_t *)place - (uint8_t *)holder,
          object_class(object_ref(holder))->name->text, *place, problem);
}

static bool space_holds(const Space *space, const uint8_t *address) {
    return address >= space->start && address < space->top;
}

static bool is_in_use(const uint8_t *address) {
    return space_holds(&heap.old, address) || space_holds(&heap.eden, address) ||
           space_holds(&heap.survivors, address) || (address >= pinned_start() && address < pinned_top());
}

static bool is_class(Narrow pointer) {
    const Class *klass = widen(pointer);
    if (pointer % 8 || (uint8_t *)klass < section_start(SECTION_STATE)) return false;
    if ((uint8_t *)(klass + 1) > section_top(SECTION_STATE)) return false;
    return (uint8_t *)klass->state >= section_start(SECTION_GUARDS) &&
           (uint8_t *)klass->state < section_top(SECTION_GUARDS);
}

static bool card_is_right(Ref holder, const Ref *place) {
    if (is_young(holder) || heap_is_pinned(*place)) return true;
    uint8_t card = *card_for(holder, place);
    if (card & CARD_DIRTY || is_young(*place)) return card & CARD_DIRTY;
    if (heap_is_pinned(holder)) return card != CARD_CLEAN;
    return cycle_phase() != PHASE_DEFRAGMENTING ||
           defragment_is_remembered(holder, card_number(card_for(holder, place)), *place);
}

static bool was_found_dead(Ref object) {
    RegionState state = heap.region_states[region_of(object)];
    return state == REGION_FREE || (state == REGION_UNSWEPT && !is_marked(object)) || is_filler(object_class(object));
}

// `holder` is NULL for a root.
static void check(Ref *place, void *holder) {
    const Object *object = object_at(*place);
    if (!is_in_use((const uint8_t *)object)) report(place, holder, "points to free memory");
    if (was_found_dead(*place)) report(place, holder, "points to an object that was found dead");
    if (is_forwarded(object) || !is_class(object->klass)) report(place, holder, "points to no object");
    if (holder && !card_is_right(object_ref(holder), place)) report(place, holder, "was stored without a barrier");
}

// Its objects and fillers lie back to back, and each card knows where they start.
static void check_region(size_t region) {
    Ref end = MIN(region_start(region + 1), object_ref(heap.old.top));
    size_t card = region_start(region) / CARD_WORDS;
    for (Ref object = heap.covering[card]; object < end; object = object_after(object)) {
        if (!is_filler(object_class(object)) && !is_class(object_at(object)->klass))
            fatal("heap check %s collecting: there is no object at %#x", moment, object);
        for (; card_start(card) < MIN(object_after(object), end); card++) {
            if (heap.covering[card] != object) fatal("heap check %s collecting: card %zu is not covered", moment, card);
        }
    }
}

void heap_verify(const char *when) {
    moment = when;
    for (size_t region = regions_first(); region < regions_end(); region++) {
        if (heap.region_states[region] == REGION_IN_USE) check_region(region);
    }
    heap_walk(&(HeapWalk){.on_place = check});
}
