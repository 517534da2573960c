// The heap checker: traces from every root and every pinned object, and stops at the first thing that is wrong.
#include "heap/marks.h"
#include "heap/roots.h"
#include "heap/scan.h"

static const char *moment;
static Ref *work_top;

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
    if (!*place) return;
    const Object *object = object_at(*place);
    if (!is_in_use((const uint8_t *)object)) report(place, holder, "points to free memory");
    if (is_forwarded(object) || !is_class(object->klass)) report(place, holder, "points to no object");
    if (holder && !card_is_right(object_ref(holder), place)) report(place, holder, "was stored without a barrier");
    if (heap_is_pinned(*place) || is_marked(*place)) return;
    marks_set(*place, 1);
    *work_top++ = *place;
}

void heap_verify(const char *when) {
    moment = when;
    work_top = heap.work;
    for (uint8_t *at = pinned_start(); at < pinned_top(); at += object_size(object_ref(at)))
        scan_object(object_ref(at), false, check, at);
    roots_visit_strong(check, NULL);
    roots_visit_custom_loaders(check, NULL);
    roots_visit_weak(check, NULL);
    check(heap_pending_references(), NULL);
    while (work_top > heap.work) {
        Ref object = *--work_top;
        scan_object(object, false, check, object_at(object));
    }
    marks_clear();
}
