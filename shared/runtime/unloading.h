// Class unloading (JLS 12.7). A custom loader lives while its ClassLoader is reachable: from an instance or mirror of
// one of its classes, a frame of one of its methods, or a loader that depends on it (see loader_depend_on).
#pragma once

#include "heap/object.h"

// Inside a full collection: forgets and frees the custom loaders whose objects are not live.
void unload_dead_loaders(bool (*is_live)(Ref object));

// How many classes that has unloaded so far, arrays aside.
uint32_t unloaded_class_count(void);
