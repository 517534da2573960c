#include "heap/references.h"

#include "base/lock.h"
#include "base/options.h"
#include "heap/collector.h"

static ReferenceLayout layout;
static Ref pending;
static Lock lock = LOCK_INITIALIZER;

Ref *heap_pending_references(void) { return &pending; }

static uint32_t offset_of(const Class *klass, const char *name) {
    const Field *field = class_declared_field(klass, symbol_of(name), NULL);
    CHECK(field);
    return field->offset;
}

const ReferenceLayout *reference_layout(const Class *klass) {
    if (LIKELY(LOAD_ACQUIRE(&layout.referent))) return &layout;
    while (klass->super->kind == KIND_REFERENCE) klass = klass->super;
    layout.next = offset_of(klass, "next");
    layout.discovered = offset_of(klass, "discovered");
    STORE_RELEASE(&layout.referent, offset_of(klass, "referent"));
    return &layout;
}

// The builder runs no Reference Handler, and a boot heap must not hold references that were cleared but never queued.
void references_begin(Discovery *discovery, Tracer tracer) {
    arena_free(&discovery->scratch);
    *discovery = (Discovery){.tracer = tracer, .is_open = !options.building_layer};
}

static Ref *referent_of(Ref reference) { return &FIELD(Ref, reference, layout.referent); }

// A FinalReference keeps its referent for the finalizer; `next` says that it has been handed over.
static bool is_handed_over(Ref reference) { return FIELD(Ref, reference, layout.next); }

bool references_discover(Discovery *discovery, Ref reference) {
    if (!discovery->is_open || discovery->tracer.is_reached(LOAD_ACQUIRE(referent_of(reference)))) return false;
    ReferenceStrength strength = object_class(reference)->strength;
    if (strength == STRENGTH_NONE || (strength == STRENGTH_SOFT && !discovery->tracer.clear_soft)) return false;
    if (strength == STRENGTH_FINAL && is_handed_over(reference)) return false;
    LOCK_SCOPE(&lock);
    VECTOR_PUSH(&discovery->scratch, &discovery->found[strength], reference);
    return true;
}

static void make_pending(Ref reference) {
    object_store_ref(reference, layout.discovered, pending);
    pending = reference;
}

static void keep_referent(const Tracer *tracer, Ref reference) {
    Ref before = *referent_of(reference);
    tracer->reach(referent_of(reference), NULL);
    if (*referent_of(reference) != before) object_wrote_refs(reference, layout.referent, sizeof(Ref));
}

static void clear_unreached(const Discovery *discovery, ReferenceStrength strength) {
    VECTOR_EACH (reference, &discovery->found[strength]) {
        if (discovery->tracer.is_reached(*referent_of(*reference))) {
            keep_referent(&discovery->tracer, *reference);
        } else {
            *referent_of(*reference) = 0;
            make_pending(*reference);
        }
    }
}

// All are judged before any is revived, so that objects that only refer to each other are finalized together.
static void revive_finalizable(const Discovery *discovery) {
    VECTOR_EACH (reference, &discovery->found[STRENGTH_FINAL]) {
        if (discovery->tracer.is_reached(*referent_of(*reference)) || is_handed_over(*reference)) continue;
        object_store_ref(*reference, layout.next, *reference);
        make_pending(*reference);
    }
    VECTOR_EACH (reference, &discovery->found[STRENGTH_FINAL]) keep_referent(&discovery->tracer, *reference);
    discovery->tracer.drain();
}

void references_process(Discovery *discovery) {
    discovery->is_open = false;
    clear_unreached(discovery, STRENGTH_SOFT);
    clear_unreached(discovery, STRENGTH_WEAK);
    revive_finalizable(discovery);
    clear_unreached(discovery, STRENGTH_PHANTOM);
    arena_free(&discovery->scratch);
}
