// The builder's stand-ins for the application's own class loaders (method_area/loader_slot.h). Hints say what each name
// meant to each of them and where its classes are; the bytes come from those files alone.
#pragma once

#include "layer/hints.h"
#include "proto/hints.pb-c.h"
#include "runtime/thread.h"

// Makes the slots that `hints` describe and notes what they say of names. What is noted first wins.
void slots_note(const Wire__Hints *hints);

// The loader that `number`, a ClassHint.loader of noted `hints`, stands for; NULL if none.
Loader *slots_loader_numbered(const Wire__Hints *hints, uint32_t number);

// Defines and verifies all that has been noted, and lists the slots that have come to hold a class. May collect.
void slots_fill(Thread *t, Arena *into, Usage *usage);

// What `name` is predicted to mean to `slot`, for layer_builder_load.
Class *slots_load(Thread *t, Loader *slot, const Symbol *name);

// After the last compilation: removes from the slots all that a job would take for a fact.
void slots_seal(void);
