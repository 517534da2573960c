// The young collection: copies what lives in eden and the survivor space to the spare one, or to the old generation.
// Copies wait on a stack to be scanned, which keeps an object near those that it refers to.
#include "heap/roots.h"
#include "heap/scan.h"

enum { AGE_STEP = 1 << STATUS_AGE_SHIFT, INLINE_COPY_BYTES = 64 };

static Ref *work_top;
static YoungOutcome outcome;

SCAN_INLINE void copy_words(void *to, const void *from, size_t size) {
    if (size > INLINE_COPY_BYTES) {
        memcpy(to, from, size);
        return;
    }
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        *(uint64_t *)((uint8_t *)to + at) = *(const uint64_t *)((const uint8_t *)from + at);
        __asm__("");  // Or the compiler turns the loop back into a call.
    }
}

SCAN_INLINE Ref evacuate(Ref ref) {
    Object *object = object_at(ref);
    if (is_forwarded(object)) return forwardee(object);
    size_t size = object_size(ref);
    uint32_t age = (object->status & STATUS_AGE_MASK) >> STATUS_AGE_SHIFT;
    if (age) outcome.survived_again += size;

    uint8_t *copy = heap.spare.top;
    if (age < heap.tenure_age && copy + size <= heap.spare.end) {
        heap.spare.top += size;
        object->status += AGE_STEP;
        outcome.bytes_by_age[age + 1] += size;
    } else {
        copy = heap.old.top;
        heap.old.top += size;
        covering_record(heap.covering, copy, size);
    }
    copy_words(copy, object, size);
    if (class_has_refs(object_class(ref))) *work_top++ = object_ref(copy);
    forward_to(object, object_ref(copy));
    return object_ref(copy);
}

SCAN_INLINE void visit_field(Ref *place, void *context UNUSED) {
    if (is_young(*place)) *place = evacuate(*place);
}

static void visit_root(Ref *place, void *context) { visit_field(place, context); }

SCAN_INLINE void visit_promoted_field(Ref *place, void *object) {
    if (!is_young(*place)) return;
    *place = evacuate(*place);
    if (is_young(*place)) *card_for(object_ref(object), place) = CARD_DIRTY;
}

SCAN_INLINE void visit_old_card(Ref *place, void *card) {
    if (!is_young(*place)) return;
    visit_root(place, NULL);
    if (is_young(*place)) *(uint8_t *)card = CARD_DIRTY;
}

static void visit_pinned_card(Ref *place, void *card) {
    if (heap_is_pinned(*place)) return;
    visit_root(place, NULL);
    *(uint8_t *)card |= is_young(*place) ? CARD_DIRTY : CARD_REFERS_TO_OLD;
}

static void drain(void) {
    while (work_top > heap.work) {
        Ref object = *--work_top;
        if (is_young(object)) {
            scan_object(object, true, visit_field, NULL);
        } else {
            scan_object(object, true, visit_promoted_field, object_at(object));
        }
    }
}

static bool is_reached(Ref object) { return !is_young(object) || is_forwarded(object_at(object)); }

static void mark_card(Ref reference) { *card_of(object_at(reference)) = CARD_DIRTY; }

static void visit_weak_root(Ref *place, void *context UNUSED) {
    if (is_young(*place)) *place = is_reached(*place) ? forwardee(object_at(*place)) : 0;
}

YoungOutcome collect_young(void) {
    static const Tracer tracer = {is_reached, visit_root, drain, mark_card, false};
    work_top = heap.work;
    outcome = (YoungOutcome){0};
    references_begin(&tracer);

    scan_cards(heap.old.start, heap.old.top, heap.covering, CARD_DIRTY, visit_old_card);
    scan_cards(pinned_start(), pinned_top(), pinned_space.covering, CARD_DIRTY, visit_pinned_card);
    roots_visit_strong(visit_root, NULL);
    roots_visit_custom_loaders(visit_root, NULL);
    visit_root(heap_pending_references(), NULL);
    drain();
    references_process();
    roots_visit_weak(visit_weak_root, NULL);

    space_cut(&heap.eden, heap.eden.start);
    space_cut(&heap.survivors, heap.survivors.start);
    Space emptied = heap.survivors;
    heap.survivors = heap.spare;
    heap.spare = emptied;
    return outcome;
}
