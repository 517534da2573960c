#include "daemon/state/settings.h"

#include <stdlib.h>

static uint64_t setting(const char *variable, size_t fallback) {
    const char *text = getenv(variable);
    size_t value = 0;
    return text && size_parse(text, &value) ? value : fallback;
}

uint64_t setting_cache_limit(void) { return setting("CARAFE_CACHE_MAX", 2 * GIB); }
uint64_t setting_idle_millis(void) { return 1000 * setting("CARAFE_IDLE_SECONDS", 900); }
uint64_t setting_build_millis(void) { return 1000 * setting("CARAFE_BUILD_SECONDS", 600); }
