// Keeps the cache within CARAFE_CACHE_MAX.
#pragma once

#include "base/common.h"

// Removes the least recently used, other builds' folders first, until the cache is within its limit. Spares the layer
// `keep` (which may be NULL) and the JDK layer under it; returns false if these alone are too much.
bool eviction_make_room(const char *keep);

// Removes all that this build has cached, and the folders of the other builds whose daemons are not running.
void eviction_clean(void);
