// For the builder: copies everything that is reachable, however weakly, to the end of the pinned space.
#include "base/arena.h"
#include "heap/roots.h"
#include "heap/scan.h"

static uint8_t *top;
static Ref *work_top;

static void pin(Ref *place, void *context UNUSED) {
    if (heap_is_pinned(*place)) return;
    Object *object = object_at(*place);
    if (!is_forwarded(object)) {
        size_t size = object_size(*place);
        if (top + size > (uint8_t *)HEAP_BASE + PINNED_LIMIT) fatal("the pinned space is full");
        object->status &= ~(uint32_t)STATUS_AGE_MASK;
        memcpy(top, object, size);
        *work_top++ = object_ref(top);
        forward_to(object, object_ref(top));
        top += size;
    }
    *place = forwardee(object);
}

static void pin_if_mirror(Ref *place, void *context) {
    if (heap_is_pinned(*place)) return;
    if (is_forwarded(object_at(*place)) || object_class(*place)->kind == KIND_MIRROR) pin(place, context);
}

static void update_weak_root(Ref *place, void *context UNUSED) {
    if (!heap_is_pinned(*place)) *place = is_forwarded(object_at(*place)) ? forwardee(object_at(*place)) : 0;
}

// A new table each time, because the last one may be in a layer.
static const Ref *covering_new(void) {
    static Arena arena = {.source = 1 + SECTION_CONSTANT};
    Ref *covering = ARENA_ARRAY(&arena, Ref, card_index(top) + 1);
    for (uint8_t *at = pinned_start(); at < top; at += object_size(object_ref(at)))
        covering_record(covering, at, object_size(object_ref(at)));
    return covering;
}

void collect_and_pin(void) {
    top = pinned_top();
    work_top = heap.work;

    // Jobs write to mirrors, so those go together, on as few pages as can be.
    roots_visit_strong(pin_if_mirror, NULL);
    roots_visit_custom_loaders(pin_if_mirror, NULL);

    scan_pinned_cards(CARD_REFERS_TO_MOVABLE, pin);
    roots_visit_strong(pin, NULL);
    roots_visit_custom_loaders(pin, NULL);
    pin(heap_pending_references(), NULL);
    while (work_top > heap.work) scan_object(*--work_top, NULL, pin, NULL);
    roots_visit_weak(update_weak_root, NULL);

    pinned_space = (PinnedSpace){(size_t)(top - pinned_start()), covering_new()};
    spaces_reset(heap.old.start);
}
