// The full collection: marks what lives, then slides it all, young objects last, to the bottom of the old generation.
//
// Every word of a live object is marked, so an object's new address is its card's destination plus the marks before
// it in the card. That needs nothing from the object, and so one pass both updates references and moves objects.
#include "heap/marker.h"
#include "heap/roots.h"
#include "heap/scan.h"

static Ref unmoved_end;  // Old objects below this stay where they are.

// Gives the live words of `space` their places from `destination` on, and returns the place after them.
static Ref plan(const Space *space, Ref destination) {
    for (size_t card = card_index(space->start); card < card_index(space->top + CARD_BYTES - 1); card++) {
        heap.destinations[card] = destination;
        if (heap.marks[card]) destination += (Ref)__builtin_popcountll(heap.marks[card]);
    }
    return destination;
}

static Ref find_unmoved_end(void) {
    size_t card = card_index(heap.old.start);
    while (heap.marks[card] == UINT64_MAX) card++;
    return (Ref)(card * MARK_BITS);
}

SCAN_INLINE void update_field(Ref *place, void *context UNUSED) {
    Ref object = *place;
    if (heap_is_pinned(object) || object - heap.old_first < unmoved_end - heap.old_first) return;
    uint64_t before = heap.marks[object / MARK_BITS] & (((uint64_t)1 << object % MARK_BITS) - 1);
    *place = heap.destinations[object / MARK_BITS] + (Ref)__builtin_popcountll(before);
}

static void update_root(Ref *place, void *context) { update_field(place, context); }

static void update_card(Ref *place, void *card) {
    if (heap_is_pinned(*place)) return;
    update_field(place, NULL);
    *(uint8_t *)card = CARD_REFERS_TO_OLD;
}

static uint8_t *slide(const Space *space, uint8_t *to) {
    Ref end = object_ref(space->top);
    for (Ref object = marks_next(object_ref(space->start), end); object < end;) {
        size_t size = object_size(object);
        scan_object(object, NULL, update_field, NULL);
        if (to != (uint8_t *)object_at(object)) {
            memmove(to, object_at(object), size);
            covering_record(heap.covering, to, size);
        }
        to += size;
        object = marks_next(object + (Ref)(size >> REF_SHIFT), end);
    }
    return to;
}

void collect_full(bool clear_soft) {
    marker_begin(MARK_ALL, clear_soft);
    marker_add_roots();
    marker_finish();

    plan(&heap.eden, plan(&heap.survivors, plan(&heap.old, heap.old_first)));
    unmoved_end = find_unmoved_end();
    scan_pinned_cards(CARD_REFERS_TO_MOVABLE, update_card);
    roots_visit_strong(update_root, NULL);
    roots_visit_custom_loaders(update_root, NULL);
    update_root(heap_pending_references(), NULL);
    roots_visit_weak(update_root, NULL);

    uint8_t *top = slide(&heap.eden, slide(&heap.survivors, slide(&heap.old, heap.old.start)));
    marks_clear();
    spaces_reset(top);
}
