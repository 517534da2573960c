// Jobs' hints on their way to the builder. The daemon never looks inside them.
#pragma once

#include "daemon/catalog.h"

// Keeps `hints` for the next build of `key`, unless they are waiting already, they are known to add nothing, or
// there is no room for them.
void hints_add(const char *key, Bytes hints);

// Hands all that are waiting to the build that starts now, and returns their digests, oldest first.
Keys hints_take(Arena *arena, const char *key);

// Ends that build. If `added_nothing`, the same hints are not taken again until hints_unsettle.
void hints_release(const char *key, bool added_nothing);

bool hints_are_pending(const char *key);

// Says that the layer or the application's files have changed, so that any hints may be news again.
void hints_unsettle(const char *key);

// Removes all hints of `key`, the merged ones too.
void hints_forget(const char *key);

// Whether the file `name` holds hints that are still wanted for `key`.
bool hints_own_file(const char *key, const char *name);
