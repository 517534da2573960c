// A slot: the Loader that a layer keeps for one of the application's own class loaders. A job binds it to a
// ClassLoader object when that defines its first class.
//
// The builder cannot run such a loader, so all that it knows is a prediction of what each name will mean. Nothing that
// a job reads as fact holds one: the slot's table of names is empty, its classes have no mirrors and no resolved
// entries, and the loader is asked for every name just when it would be without a layer. Shared code tests a guard
// before each instruction that would resolve a name.
#pragma once

#include "method_area/loader.h"

struct LoaderSlot {
    Table predictions;  // Name to Class. Those of this loader are CLASS_CACHED until it defines the same bytes.

    // To a byte that becomes 1: from a predicted Class when the loader has it, and from a Field or Method of another
    // loader when the loader constraints of its descriptor have been imposed.
    Table guards;
    bool is_bound;
    bool is_stale;  // Its code relies on a part of the class path that has changed.
};

// Opens the guard of `predicted`, if there is one, and returns whether there is. Any thread; never collects.
static inline bool loader_slot_confirm(const LoaderSlot *slot, const void *predicted) {
    uint8_t *guard = table_get(&slot->guards, predicted);
    if (guard) STORE_RELEASE(guard, 1);
    return guard != NULL;
}
