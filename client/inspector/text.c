#include "base/utf8.h"
#include "client/inspector/inspector.h"

#include <string.h>

json_t *json_from_java(const char *text) {
    SCRATCH_ARENA(arena);
    char *standard = arena_allocate(&arena, strlen(text) + 1);
    return json_stringn(standard, utf8_to_standard(text, standard)) ?: json_string("\ufffd");
}
