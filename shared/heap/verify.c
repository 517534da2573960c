// The heap checker: traces from every root and every pinned object, and stops at the first thing that is wrong.
#include "heap/scan.h"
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
    return is_young(*place) ? card & CARD_DIRTY : !heap_is_pinned(holder) || card != CARD_CLEAN;
}

// `holder` is NULL for a root.
static void check(Ref *place, void *holder) {
    const Object *object = object_at(*place);
    if (!is_in_use((const uint8_t *)object)) report(place, holder, "points to free memory");
    if (is_forwarded(object) || !is_class(object->klass)) report(place, holder, "points to no object");
    if (holder && !card_is_right(object_ref(holder), place)) report(place, holder, "was stored without a barrier");
}

void heap_verify(const char *when) {
    moment = when;
    heap_walk(&(HeapWalk){.on_place = check});
}
