// A job's thread dump as JSON.
#pragma once

#include <jansson.h>

// An object with `threads` and `deadlocks`, from the text that a job gives jstack. Cuts `dump` into lines.
json_t *threads_parse(char *dump);
