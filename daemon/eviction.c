#include "daemon/eviction.h"

#include "daemon/catalog.h"
#include "daemon/log.h"
#include "daemon/state/settings.h"

#include <time.h>

enum {
    ABANDONED_SECONDS = 14 * 24 * 60 * 60,  // Another build's folder goes after so long, whatever room there is.
    LAYER_LIMIT = 10000,                    // Rows take room too, even if their layers never get built.
};

// Returns the bytes of those that stay.
static uint64_t remove_other_builds(uint64_t room, time_t used_before) {
    SCRATCH_ARENA(arena);
    OtherBuilds others = folder_other_builds(&arena, ".");
    uint64_t bytes = 0;
    VECTOR_EACH (other, &others) bytes += other->bytes;
    VECTOR_EACH (other, &others) {
        if ((bytes <= room && other->last_used >= used_before) || !store_remove_build(other->path)) continue;
        log_line("removed %s, the cache of another build", other->path);
        bytes -= other->bytes;
    }
    return bytes;
}

bool eviction_make_room(const char *keep) {
    uint64_t limit = setting_cache_limit(), own = folder_bytes(".");
    uint64_t others = remove_other_builds(own < limit ? limit - own : 0, time(NULL) - ABANDONED_SECONDS);
    SCRATCH_ARENA(arena);
    Keys victims = catalog_keys(&arena,
                                "SELECT key FROM layers WHERE key IS NOT ?1"
                                "  AND key IS NOT (SELECT jdk_key FROM layers WHERE key = ?1) ORDER BY used_at",
                                SQL_ARGUMENTS(SQL_TEXT(keep)));
    for (uint32_t i = 0; i < victims.count && (own + others > limit || victims.count - i > LAYER_LIMIT); i++) {
        const char *key = victims.items[i].text;
        uint64_t freed =
            (uint64_t)SQL_RUN("SELECT bytes FROM layers WHERE key = ? AND jdk_key NOT NULL", SQL_TEXT(key));
        catalog_forget(key, "the cache is full, and it was the least recently used");
        // Measuring takes a stat of each file, so it waits until the estimate, which leaves out hints, is near the
        // limit.
        own = freed && own + others > limit + 4 * freed ? own - MIN(own, freed) : folder_bytes(".");
    }
    return own <= limit || folder_bytes(".") <= limit;
}

void eviction_clean(void) {
    SCRATCH_ARENA(arena);
    Keys keys = catalog_keys(&arena, "SELECT key FROM layers", SQL_ARGUMENTS());
    VECTOR_EACH (key, &keys) catalog_forget(key->text, "asked to clean");
    remove_other_builds(0, time(NULL) + 1);
}
