// Making the objects that compiled code did without, when its frame is deoptimized.
#pragma once

#include "interpreter/interpreter.h"

// Where such an object comes from.
typedef enum Origin {
    ORIGIN_NEW,
    ORIGIN_VALUE_OF,     // It is the box that valueOf gives for the value of its one place.
    ORIGIN_FIRST_PLACE,  // It exists, and only lacks some stores. Its first place, at offset 0, names it.
} Origin;

// In Slot.is_ref, between cursor_read_slots and rebuild_objects: `bits` is the number of a virtual object.
enum { SLOT_IS_VIRTUAL = 2 };

// Makes, fills and locks `objects`, which have been read from their scopes (compiler/safepoint_map.h), and puts them in
// those of `slots` that name them. The objects' own slots are among these, which are roots meanwhile. May collect;
// never throws, and leaves a pending exception as it is.
void rebuild_objects(Thread *t, const ResumeFrame *objects, uint32_t count, Slot *slots, uint32_t slot_count);
