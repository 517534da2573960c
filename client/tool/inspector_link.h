// Asking carafe-inspector (client/inspector/) what a layer holds.
#pragma once

#include <jansson.h>

// `layer` is a row with the `key` and `jdk_key` of the catalog's; `words` ends with NULL. Ends the tool on a failure.
json_t *inspector_ask(const json_t *layer, const char *const *words);
#define INSPECTOR_ASK(layer, ...) inspector_ask(layer, (const char *const[]){__VA_ARGS__, NULL})
