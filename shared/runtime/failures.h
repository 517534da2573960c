// Errors that must recur: of resolving a constant (JVMS 5.4.3), and of initializing a class (5.5). Never collects.
#pragma once

#include "method_area/loader.h"

// Keeps `error` under `key`, a place in the metadata of `loader`, unless one is there. The builder keeps none: what
// fails for it may work in a job.
void failure_record(Loader *loader, const void *key, Ref error);

// The root of the error kept under `key`, or NULL.
static inline Handle failure_find(const Loader *loader, const void *key) { return table_get(&loader->failures, key); }
