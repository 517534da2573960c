// Finding the references in objects and cards. All inline, so that each collection gets loops with its visitor in them.
#pragma once

#include "heap/marks.h"
#include "heap/references.h"
#include <string.h>

#define SCAN_INLINE static inline __attribute__((always_inline))

// A pinned object's card that refers to the old generation but not the young: most young collections skip it.
enum { CARD_CLEAN = 0, CARD_REFERS_TO_OLD = 2 };

SCAN_INLINE void scan_run(Ref *first, size_t count, RefVisitor visit, void *context) {
    for (Ref *place = first; place < first + count; place++) visit(place, context);
}

// Visits the references of an object that is not an array. With a `discovery`, the referent of a Reference may be left
// for references_process instead.
SCAN_INLINE void scan_instance(Ref object, const Class *klass, Discovery *discovery, RefVisitor visit, void *context) {
    for (const RefRun *run = klass->ref_runs, *end = run + klass->ref_run_count; run < end; run++)
        scan_run(&FIELD(Ref, object, run->offset), run->count, visit, context);
    if (LIKELY(klass->kind == KIND_INSTANCE)) return;
    if (klass->kind == KIND_MIRROR) {
        RefRun statics = mirror_class(object)->static_refs;
        scan_run(&FIELD(Ref, object, statics.offset), statics.count, visit, context);
    } else if (klass->kind == KIND_REFERENCE) {
        const ReferenceLayout *layout = reference_layout(klass);
        visit(&FIELD(Ref, object, layout->discovered), context);
        if (!discovery || !references_discover(discovery, object))
            visit(&FIELD(Ref, object, layout->referent), context);
    }
}

SCAN_INLINE void scan_object(Ref object, Discovery *discovery, RefVisitor visit, void *context) {
    const Class *klass = object_class(object);
    if (!class_is_array(klass)) {
        scan_instance(object, klass, discovery, visit, context);
    } else if (klass->kind == KIND_REFERENCE_ARRAY) {
        scan_run(ARRAY_DATA(Ref, object), (size_t)array_length(object), visit, context);
    }
}

static inline bool class_has_refs(const Class *klass) {
    return class_is_array(klass) ? klass->kind == KIND_REFERENCE_ARRAY : klass->ref_run_count != 0;
}

SCAN_INLINE Ref object_after(Ref object) { return object + (Ref)(object_size(object) >> REF_SHIFT); }

// The card that the write barrier marks for `place` in `object`.
static inline uint8_t *card_for(Ref object, const Ref *place) {
    return class_is_array(object_class(object)) ? card_of(place) : card_of(object_at(object));
}

static inline uint8_t *card_at(size_t card) { return card_of((void *)HEAP_BASE) + card; }
static inline size_t card_number(const uint8_t *card) { return (size_t)(card - card_at(0)); }
static inline Ref card_start(size_t card) { return (Ref)(card * CARD_WORDS); }

// Visits what a card stands for in an object that overlaps it: the elements in it, or all fields if the header is.
SCAN_INLINE void scan_object_in_card(Ref object, size_t card, Discovery *discovery, RefVisitor visit, void *context) {
    const Class *klass = object_class(object);
    if (klass->kind == KIND_REFERENCE_ARRAY) {
        Ref *first = MAX(ARRAY_DATA(Ref, object), (Ref *)object_at(card_start(card)));
        const Ref *last = MIN(ARRAY_DATA(Ref, object) + array_length(object), (Ref *)object_at(card_start(card + 1)));
        if (first < last) scan_run(first, (size_t)(last - first), visit, context);
    } else if (!class_is_array(klass) && object >= card_start(card)) {
        scan_instance(object, klass, discovery, visit, context);
    }
}

// For cards of the old generation in which unmarked objects may be dead, or half made: the first marked object that
// overlaps `card`, and the next. Both give the card's end if there is none.
static inline Ref card_first_marked(size_t card) {
    return heap.marks[card] & 1 ? heap.covering[card] : marks_next(card_start(card), card_start(card + 1));
}
SCAN_INLINE Ref card_next_marked(size_t card, Ref object) {
    return marks_next(object_after(object), card_start(card + 1));
}

#define CARD_EACH_MARKED(object, card)                                                                                 \
    for (Ref object = card_first_marked(card); (object) < card_start((card) + 1);                                      \
         (object) = card_next_marked(card, object))

// Scans each card of the pinned space that has one of the bits in `wanted`. The visitor's context is the card, which
// is clean by then: the visitor marks it again as need be.
SCAN_INLINE void scan_pinned_cards(uint8_t wanted, RefVisitor visit) {
    size_t end = card_index(pinned_top() + CARD_BYTES - 1);
    for (size_t group = card_index(pinned_start()); group < end; group += sizeof(uint64_t)) {
        if (LIKELY(!(*(uint64_t *)card_at(group) & wanted * 0x0101010101010101U))) continue;
        for (size_t card = group; card < MIN(group + sizeof(uint64_t), end); card++) {
            if (!(*card_at(card) & wanted)) continue;
            *card_at(card) = CARD_CLEAN;
            Ref last = MIN(card_start(card + 1), object_ref(pinned_top()));
            for (Ref object = pinned_space.covering[card]; object < last; object = object_after(object))
                scan_object_in_card(object, card, NULL, visit, card_at(card));
        }
    }
}

// For scan_pinned_cards: the cards of all references to movable objects, and how the visitor marks one again.
enum { CARD_REFERS_TO_MOVABLE = CARD_DIRTY | CARD_REFERS_TO_OLD };
static inline void pinned_card_mark(void *card, Ref value) {
    *(uint8_t *)card |= is_young(value) ? CARD_DIRTY : CARD_REFERS_TO_OLD;
}

// A copying collection leaves the new Ref where the class was.
static inline bool is_forwarded(const Object *object) { return (object->status & STATUS_TAG_MASK) == STATUS_FORWARDED; }
static inline Ref forwardee(const Object *object) { return object->klass; }
static inline void forward_to(Object *object, Ref copy) { *object = (Object){copy, STATUS_FORWARDED}; }

// Of the old generation.
static inline void card_prefetch(size_t card) {
    __builtin_prefetch(object_at(heap.covering[card]));
    for (size_t at = 0; at < CARD_BYTES; at += CACHE_LINE)
        __builtin_prefetch((uint8_t *)object_at(card_start(card)) + at);
}
