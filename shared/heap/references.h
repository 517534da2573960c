// java.lang.ref.Reference in a collection: tracing sets references aside, and their fate is decided afterwards.
#pragma once

#include "heap/object.h"

typedef struct ReferenceLayout {
    uint32_t referent, next, discovered;
} ReferenceLayout;

// The offsets of Reference's fields, given it or any subclass.
const ReferenceLayout *reference_layout(const Class *klass);

// What a collection does with objects, as far as references care.
typedef struct Tracer {
    bool (*is_reached)(Ref object);
    RefVisitor reach;               // Keeps the object alive and updates the place. Takes no context.
    void (*drain)(void);            // Traces on from all that has been reached.
    void (*stored)(Ref reference);  // The barrier for a reference whose fields have changed, or NULL.
    bool clear_soft;
} Tracer;

// Starts discovery. `tracer` lasts until references_process returns.
void references_begin(const Tracer *tracer);

// Offers a live Reference, at the address where it stays until references_process. Returns true if it is set aside,
// and false if its referent is to be traced like any field.
bool references_discover(Ref reference);

// Once tracing is done: clears or keeps each referent, and adds to the pending list.
void references_process(void);
