// Finding the references in objects and cards. All inline, so that each collection gets loops with its visitor in them.
#pragma once

#include "heap/references.h"
#include "heap/spaces.h"
#include <string.h>

#define SCAN_INLINE static inline __attribute__((always_inline))

// A pinned object's card that refers to the old generation but not the young: only full collections look at it.
enum { CARD_CLEAN = 0, CARD_REFERS_TO_OLD = 2 };

SCAN_INLINE void scan_run(Ref *first, size_t count, RefVisitor visit, void *context) {
    for (Ref *place = first; place < first + count; place++) visit(place, context);
}

// Visits the references of an object that is not an array. With `discover`, the referent of a Reference may be left
// for references_process instead.
SCAN_INLINE void scan_instance(Ref object, const Class *klass, bool discover, RefVisitor visit, void *context) {
    for (const RefRun *run = klass->ref_runs, *end = run + klass->ref_run_count; run < end; run++)
        scan_run(&FIELD(Ref, object, run->offset), run->count, visit, context);
    if (LIKELY(klass->kind == KIND_INSTANCE)) return;
    if (klass->kind == KIND_MIRROR) {
        RefRun statics = mirror_class(object)->static_refs;
        scan_run(&FIELD(Ref, object, statics.offset), statics.count, visit, context);
    } else if (klass->kind == KIND_REFERENCE) {
        const ReferenceLayout *layout = reference_layout(klass);
        visit(&FIELD(Ref, object, layout->discovered), context);
        if (!discover || !references_discover(object)) visit(&FIELD(Ref, object, layout->referent), context);
    }
}

SCAN_INLINE void scan_object(Ref object, bool discover, RefVisitor visit, void *context) {
    const Class *klass = object_class(object);
    if (!class_is_array(klass)) {
        scan_instance(object, klass, discover, visit, context);
    } else if (klass->kind == KIND_REFERENCE_ARRAY) {
        scan_run(ARRAY_DATA(Ref, object), (size_t)array_length(object), visit, context);
    }
}

static inline bool class_has_refs(const Class *klass) {
    return class_is_array(klass) ? klass->kind == KIND_REFERENCE_ARRAY : klass->ref_run_count != 0;
}

// The card that the write barrier marks for `place` in `object`.
static inline uint8_t *card_for(Ref object, const Ref *place) {
    return class_is_array(object_class(object)) ? card_of(place) : card_of(object_at(object));
}

// Visits what a card stands for: the objects whose header is in it, and the array elements in it, up to `top`.
SCAN_INLINE void scan_card(size_t card, const Ref *covering, const uint8_t *top, RefVisitor visit, void *context) {
    uint8_t *start = (uint8_t *)HEAP_BASE + (card << CARD_SHIFT);
    const uint8_t *end = MIN(start + CARD_BYTES, top);
    for (uint8_t *at = (uint8_t *)object_at(covering[card]); at < end; at += object_size(object_ref(at))) {
        Ref object = object_ref(at);
        const Class *klass = object_class(object);
        if (klass->kind == KIND_REFERENCE_ARRAY) {
            Ref *first = MAX(ARRAY_DATA(Ref, object), (Ref *)start);
            const Ref *last = MIN(ARRAY_DATA(Ref, object) + array_length(object), (const Ref *)end);
            if (first < last) scan_run(first, (size_t)(last - first), visit, context);
        } else if (at >= start && !class_is_array(klass)) {
            scan_instance(object, klass, false, visit, context);
        }
    }
}

// Scans each card of [start, top) that has one of the bits in `wanted`. The visitor's context is the card, which is
// clean by then: the visitor marks it again as need be. `start` is a multiple of eight cards.
SCAN_INLINE void scan_cards(const uint8_t *start, const uint8_t *top, const Ref *covering, uint8_t wanted,
                            RefVisitor visit) {
    uint8_t *cards = card_of((void *)HEAP_BASE);
    size_t end = card_index(top + CARD_BYTES - 1);
    for (size_t group = card_index(start); group < end; group += sizeof(uint64_t)) {
        if (LIKELY(!(*(uint64_t *)&cards[group] & wanted * 0x0101010101010101U))) continue;
        for (size_t card = group; card < MIN(group + sizeof(uint64_t), end); card++) {
            if (!(cards[card] & wanted)) continue;
            cards[card] = CARD_CLEAN;
            scan_card(card, covering, top, visit, &cards[card]);
        }
    }
}

// Visits all references from pinned objects to movable ones, and others besides.
SCAN_INLINE void scan_pinned_cards(RefVisitor visit) {
    scan_cards(pinned_start(), pinned_top(), pinned_space.covering, CARD_DIRTY | CARD_REFERS_TO_OLD, visit);
}

// A copying collection leaves the new Ref where the class was.
static inline bool is_forwarded(const Object *object) { return (object->status & STATUS_TAG_MASK) == STATUS_FORWARDED; }
static inline Ref forwardee(const Object *object) { return object->klass; }
static inline void forward_to(Object *object, Ref copy) { *object = (Object){copy, STATUS_FORWARDED}; }
