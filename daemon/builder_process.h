// Running `carafe-builder`: one at a time, with a time limit, and giving way to jobs.
#pragma once

#include "proto/builder.pb-c.h"

#include <stdbool.h>

// Gets what the builder answered, or a FAILED result that says how it ended instead.
typedef void BuilderDone(const Wire__BuildResult *result);

// Calls `done` exactly once, perhaps before returning, unless builder_kill comes first.
void builder_start(const Wire__BuildRequest *request, BuilderDone *done);

// Ends the builder, if one runs, and returns when it is gone.
void builder_kill(void);

// While someone waits for it, the builder competes with jobs as an equal. Taking one that is under way out of the
// idle class needs a privilege that few users have.
void builder_set_urgent(bool urgent);
