// Layers, as the VM's start sees them. The launcher or the builder maps them before it calls vm_create.
#pragma once

#include "runtime/thread.h"

// Bytes of pinned objects that the mapped layers bring; 0 without layers.
size_t layer_heap_bytes(void);

// Maps those objects. vm_create calls it straight after heap_create.
void layer_map_heap(void);

// In the builder: defines or finds what `name` means to a loader other than the boot loader, in place of Java code.
// Returns NULL, with or without an exception pending, for a class that cannot be cached.
extern Class *(*layer_builder_load)(Thread *t, Loader *loader, const Symbol *name);
