// The layers that the daemon knows of: keeps their rows (state/schema.h) and their files (store.h) in step.
#pragma once

#include "daemon/state/database.h"
#include "daemon/store.h"
#include "proto/builder.pb-c.h"

// Opens the catalog, and removes the files that it does not account for. One that is damaged is made anew, which
// empties the cache. Ends the daemon if even that fails.
void catalog_open(void);

// The same after database_error. No build may be under way.
void catalog_start_afresh(void);

// The time, as the catalog keeps it. Always later than the last time.
int64_t catalog_now(void);

// Notes that a job used `jdk`, and `app` unless that is NULL.
void catalog_touch(Wire__Jdk *jdk, Wire__App *app);

// Adds a run to the counts of the layer `key`, and keeps the report as its last.
void catalog_record_run(const char *key, const Wire__Report *report);

// Publishes `draft` as the layer `key`. A JDK's layer drops those that were built on its predecessor; `image`
// is that JDK as it was before the build, and NULL for an application's layer.
// On failure, leaves errno set and no layer.
MUST_CHECK bool catalog_publish(const char *key, const char *draft, const Wire__BuildResult *result,
                                const JdkImage *image);

// Whether the layer `key` is published and intact. Its content is checked if it does not bear its stamp, or if
// `thorough`; a damaged layer is dropped. The same goes for the JDK behind a JDK layer.
bool catalog_check(const char *key, bool thorough);

// Removes the layer `key`, and those built on it, but keeps what is known about them.
void catalog_drop(const char *key, const char *reason);

// Removes all trace of the layer `key`, and of those built on it.
void catalog_forget(const char *key, const char *reason);

typedef VECTOR(Key) Keys;

// The first column of all rows, so that the caller is free to change them.
Keys catalog_keys(Arena *arena, const char *sql, const SqlArgument *arguments);

// What to call the layer `key` in a message.
const char *catalog_title(Arena *arena, const char *key);
