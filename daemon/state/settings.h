// What the daemon takes from its environment. A value that makes no sense counts as absent.
#pragma once

#include "base/common.h"

uint64_t setting_cache_limit(void);   // CARAFE_CACHE_MAX, in bytes.
uint64_t setting_idle_millis(void);   // CARAFE_IDLE_SECONDS: how long the daemon stays with nothing to do.
uint64_t setting_build_millis(void);  // CARAFE_BUILD_SECONDS: how long one build may take.
