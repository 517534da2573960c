// The full collection: marks what lives, then slides it all, young objects last, to the bottom of the old generation.
//
// Every word of a live object is marked, so an object's new address is its card's destination plus the marks before
// it in the card. That needs nothing from the object, and so one pass both updates references and moves objects.
#include "heap/marks.h"
#include "heap/roots.h"
#include "heap/scan.h"
#include "method_area/loader.h"

static Ref *work_top;
static Ref unmoved_end;  // Old objects below this stay where they are.

static bool is_reached(Ref object) { return heap_is_pinned(object) || is_marked(object); }

// Only the first word is marked for now, so that the object is not touched until it is scanned.
SCAN_INLINE void mark_field(Ref *place, void *context UNUSED) {
    Ref object = *place;
    if (is_reached(object)) return;
    marks_set(object, 1);
    __builtin_prefetch(object_at(object));
    *work_top++ = object;
}

static void mark_root(Ref *place, void *context) { mark_field(place, context); }

static void mark_from_card(Ref *place, void *card) {
    if (heap_is_pinned(*place)) return;
    mark_field(place, NULL);
    *(uint8_t *)card = CARD_REFERS_TO_OLD;
}

// An object keeps the loader of its class alive, and a loader its roots. A mirror has its loader in a field.
static void drain(void) {
    while (work_top > heap.work) {
        Ref object = *--work_top;
        const Class *klass = object_class(object);
        marks_set(object, object_size(object) >> REF_SHIFT);
        if (UNLIKELY(klass->loader->kind == LOADER_CUSTOM)) mark_root(klass->loader->object, NULL);
        if (UNLIKELY(klass->kind == KIND_LOADER)) roots_visit_loader(object, mark_root, NULL);
        scan_object(object, true, mark_field, NULL);
    }
}

static void mark(bool clear_soft) {
    Tracer tracer = {is_reached, mark_root, drain, NULL, clear_soft};
    work_top = heap.work;
    references_begin(&tracer);
    scan_pinned_cards(mark_from_card);
    roots_visit_strong(mark_root, NULL);
    roots_visit_running_loaders(mark_root, NULL);
    mark_root(heap_pending_references(), NULL);
    drain();
    references_process();
}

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

static void update_weak_root(Ref *place, void *context) {
    if (is_reached(*place)) {
        update_field(place, context);
    } else {
        *place = 0;
    }
}

static uint8_t *slide(const Space *space, uint8_t *to) {
    Ref end = object_ref(space->top);
    for (Ref object = marks_next(object_ref(space->start), end); object < end;) {
        size_t size = object_size(object);
        scan_object(object, false, update_field, NULL);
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
    mark(clear_soft);
    roots_unload_loaders(is_reached);

    plan(&heap.eden, plan(&heap.survivors, plan(&heap.old, heap.old_first)));
    unmoved_end = find_unmoved_end();
    scan_pinned_cards(update_card);
    roots_visit_strong(update_root, NULL);
    roots_visit_custom_loaders(update_root, NULL);
    update_root(heap_pending_references(), NULL);
    roots_visit_weak(update_weak_root, NULL);

    uint8_t *top = slide(&heap.eden, slide(&heap.survivors, slide(&heap.old, heap.old.start)));
    marks_clear();
    spaces_reset(top);
}
