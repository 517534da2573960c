// Comparing a job's class path with the one that a layer was built for, and choosing a layer to borrow.
//
// An application without a layer borrows the one that shares the most bytes of jars with it. That needs nothing but
// what a changed class path needs anyway: entries that are not the job's are stale, and the rest keep their code.
#pragma once

#include "layer/file.h"

// Marks the mapped layer's stale entries, and sets what `layer_status` says about the class path.
// One stat for each input, unless something has changed.
void class_path_check(const Wire__App *application);

// Opens the layer to borrow and notes it in `layer_status`; `fd` is negative if there is none.
LayerFile lender_find(const LayerFile *jdk, const Wire__App *application);

// For the builder, once it has the class path.
LayerSummary layer_summarize(const Wire__App *application);
