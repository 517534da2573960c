#include "layer/layer.h"

#include "runtime/upcalls.h"

size_t layer_heap_bytes(void) { return 0; }

void layer_map_heap(void) {}

Class *layer_load_class(Thread *t UNUSED, Loader *loader UNUSED, const Symbol *name UNUSED) { return NULL; }

Class *layer_define_class(Thread *t UNUSED, Class *cached UNUSED, const struct ClassDefinition *definition UNUSED) {
    UNIMPLEMENTED("layers");
}

bool layer_claim_generated(Thread *t UNUSED, Class *cached UNUSED) { UNIMPLEMENTED("layers"); }
