// Finding hot shared code. The rest is in compiler/compiler.h and runtime/upcalls.h.
#pragma once

#include "compiler/ir.h"

// A counted loop has no poll, so no sample shows it. This asks for the shared methods with loops that `graph`, which
// was found hot, calls often. May collect.
void sampler_follow_calls(Thread *t, const Graph *graph);

// In a long job, has the methods interpreted whose profiles are too thin for `graph`. Says whether there are any.
bool sampler_gather_profiles(const Graph *graph);
