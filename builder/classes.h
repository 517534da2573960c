// Loops over all that the builder holds: the classes of the layer beneath too.
#pragma once

#include "method_area/loader.h"

// The class after `previous` (NULL for the first), or NULL. Classes that are defined meanwhile may be missed.
static inline Class *class_after(const Class *previous) {
    if (previous && previous->next_in_loader) return previous->next_in_loader;
    const Loader *loader = previous ? previous->loader->next : loaders_first();
    while (loader && !loader->defined) loader = loader->next;
    return loader ? loader->defined : NULL;
}

#define EACH_CLASS(klass) for (Class * (klass) = class_after(NULL); klass; (klass) = class_after(klass))
#define EACH_METHOD(method, klass)                                                                                     \
    for (Method * (method) = (klass)->methods; (method) && (method) < (klass)->methods + (klass)->method_count;        \
         (method)++)
