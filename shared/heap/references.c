#include "heap/references.h"

#include "base/options.h"
#include "heap/collector.h"

static ReferenceLayout layout;
static const Tracer *tracer;  // NULL while discovery is off.
static Arena scratch;
static VECTOR(Ref) discovered[STRENGTH_PHANTOM + 1];
static Ref pending;

Ref *heap_pending_references(void) { return &pending; }

static uint32_t offset_of(const Class *klass, const char *name) {
    const Field *field = class_declared_field(klass, symbol_of(name), NULL);
    CHECK(field);
    return field->offset;
}

const ReferenceLayout *reference_layout(const Class *klass) {
    if (LIKELY(layout.referent)) return &layout;
    while (klass->super->kind == KIND_REFERENCE) klass = klass->super;
    layout = (ReferenceLayout){offset_of(klass, "referent"), offset_of(klass, "next"), offset_of(klass, "discovered")};
    return &layout;
}

// The builder runs no Reference Handler, and a boot heap must not hold references that were cleared but never queued.
void references_begin(const Tracer *new_tracer) { tracer = options.building_layer ? NULL : new_tracer; }

static Ref *referent_of(Ref reference) { return &FIELD(Ref, reference, layout.referent); }

bool references_discover(Ref reference) {
    if (!tracer || tracer->is_reached(*referent_of(reference))) return false;
    ReferenceStrength strength = object_class(reference)->strength;
    if (strength == STRENGTH_NONE || (strength == STRENGTH_SOFT && !tracer->clear_soft)) return false;

    // A FinalReference keeps its referent for the finalizer; `next` says that it has been handed over.
    if (strength == STRENGTH_FINAL && FIELD(Ref, reference, layout.next)) return false;
    VECTOR_PUSH(&scratch, &discovered[strength], reference);
    return true;
}

static void make_pending(Ref reference) {
    FIELD(Ref, reference, layout.discovered) = pending;
    pending = reference;
}

static void clear_unreached(const Tracer *with, ReferenceStrength strength) {
    VECTOR_EACH (reference, &discovered[strength]) {
        Ref *referent = referent_of(*reference);
        if (with->is_reached(*referent)) {
            with->reach(referent, NULL);
        } else {
            *referent = 0;
            make_pending(*reference);
        }
    }
}

// All are judged before any is revived, so that objects that only refer to each other are finalized together.
static void revive_finalizable(const Tracer *with) {
    VECTOR_EACH (reference, &discovered[STRENGTH_FINAL]) {
        if (with->is_reached(*referent_of(*reference))) continue;
        FIELD(Ref, *reference, layout.next) = *reference;
        make_pending(*reference);
    }
    VECTOR_EACH (reference, &discovered[STRENGTH_FINAL]) with->reach(referent_of(*reference), NULL);
    with->drain();
}

void references_process(void) {
    const Tracer *with = tracer;
    if (!with) return;
    tracer = NULL;
    clear_unreached(with, STRENGTH_SOFT);
    clear_unreached(with, STRENGTH_WEAK);
    revive_finalizable(with);
    clear_unreached(with, STRENGTH_PHANTOM);
    for (int strength = STRENGTH_SOFT; strength <= STRENGTH_PHANTOM; strength++) {
        if (with->stored)
            VECTOR_EACH (reference, &discovered[strength]) with->stored(*reference);
        discovered[strength] = (__typeof__(discovered[0])){0};
    }
    arena_free(&scratch);
}
