// Acting on hints. They come from jobs, so they are checked like any input, and decide only what gets cached.
#pragma once

#include "layer/hints.h"
#include "proto/builder.pb-c.h"
#include "runtime/thread.h"

// Loads the classes that the request's hints name, gives the methods their profiles, and returns the sum of them all,
// in `arena`. Skips whatever is unreadable, missing or no longer fits.
Usage hints_apply(Thread *t, Arena *arena, const Wire__BuildRequest *request);
