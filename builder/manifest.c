#include "builder/manifest.h"

#include <string.h>
#include <strings.h>

// The main section, with one '\n' after each whole attribute. A last line without an end does not count.
static char *unfold(Arena *arena, Bytes manifest) {
    char *text = arena_allocate(arena, manifest.length + 1);
    size_t length = 0;
    size_t whole = 0;
    for (size_t i = 0; i < manifest.length; i++) {
        char byte = (char)manifest.data[i];
        if (byte != '\r' && byte != '\n') {
            text[length++] = byte;
            continue;
        }
        if (length == whole) break;
        if (byte == '\r' && i + 1 < manifest.length && manifest.data[i + 1] == '\n') i++;
        if (i + 1 < manifest.length && manifest.data[i + 1] == ' ') {
            i++;
        } else {
            text[length++] = '\n';
            whole = length;
        }
    }
    text[whole] = '\0';
    return text;
}

const char *manifest_attribute(Arena *arena, Bytes manifest, const char *name) {
    const char *value = NULL;
    size_t length = strlen(name);
    char *rest = unfold(arena, manifest);
    for (const char *line; (line = strsep(&rest, "\n"));) {
        if (strncasecmp(line, name, length) == 0 && strncmp(line + length, ": ", 2) == 0) value = line + length + 2;
    }
    return value;
}
