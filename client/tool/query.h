// Reading the catalog (daemon/state/schema.h) into JSON. Where there is no catalog yet, every query finds nothing.
#pragma once

#include "daemon/state/database.h"

#include <jansson.h>

// Opens the catalog, if there is one. Returns what is wrong with it, or NULL.
const char *query_try_open(void);

// The same, after the daemon has brought the catalog up to date; ends the tool if it is damaged.
void query_open(void);

// Returns an array with an object for each row, keyed by the columns' names. Ends the tool on an error.
json_t *query_rows(const char *sql, const SqlArgument *arguments);
#define QUERY_ROWS(sql, ...) query_rows(sql, SQL_ARGUMENTS(__VA_ARGS__))

// Ends the tool if a statement has failed.
void query_check(void);

// The key and name of each application that `app` stands for, the last used first. Ends the tool if there is none.
json_t *query_apps_named(const char *app);

// The first of those keys, as a malloc block; NULL for NULL.
char *query_app_key(const char *app);

// An SQL expression: the share of the classes of the selected layers' runs that came from the cache.
#define SQL_HIT_RATE "1.0 * sum(classes_cached) / sum(classes_loaded)"

// Likewise: what a layer is called in a table.
#define SQL_LAYER_NAME "iif(jdk_key IS NULL, 'JDK', title)"
