// java.lang.ref.Reference in a collection: tracing sets references aside, and their fate is decided afterwards.
#pragma once

#include "base/vector.h"
#include "heap/object.h"

typedef struct ReferenceLayout {
    uint32_t referent, next, discovered;
} ReferenceLayout;

// The offsets of Reference's fields, given it or any subclass.
const ReferenceLayout *reference_layout(const Class *klass);

// What a collection does with objects, as far as references care.
typedef struct Tracer {
    bool (*is_reached)(Ref object);
    RefVisitor reach;     // Keeps the object alive and updates the place. Takes no context.
    void (*drain)(void);  // Traces on from all that has been reached.
    bool clear_soft;
} Tracer;

// The references that one trace has set aside. Young collections come and go while the old generation is marked.
typedef struct Discovery {
    Tracer tracer;
    bool is_open;
    Arena scratch;
    VECTOR(Ref) found[STRENGTH_PHANTOM + 1];
} Discovery;

// Starts discovery, and forgets what an abandoned one had found. A Discovery starts out zeroed.
void references_begin(Discovery *discovery, Tracer tracer);

// Offers a live Reference, at the address where it stays until references_process. Returns true if it is set aside,
// and false if its referent is to be traced like any field. Any thread; the same one may be offered again.
bool references_discover(Discovery *discovery, Ref reference);

// Once tracing is done: clears or keeps each referent, and adds to the pending list.
void references_process(Discovery *discovery);
