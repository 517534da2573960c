#include "layer/manifest.h"

#include "layer/source.h"
#include <limits.h>
#include <stdlib.h>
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

// Removes "." and ".." by the letter, as URLs do.
static void normalize(char *path) {
    for (char *dot; (dot = strstr(path, "/./"));) memmove(dot, dot + 2, strlen(dot + 2) + 1);
    for (char *dots; (dots = strstr(path, "/../"));) {
        char *parent = dots == path ? path : memrchr(path, '/', (size_t)(dots - path));
        memmove(parent, dots + 3, strlen(dots + 3) + 1);
    }
}

const char *jar_relative_path(Arena *arena, const char *jar, char *url) {
    if (strncmp(url, "file:/", strlen("file:/")) == 0) url += strlen("file:");
    if (strncmp(url, "///", 3) == 0) url += 2;
    if (strpbrk(url, ":?#") || strncmp(url, "//", 2) == 0 || !url_decode(url)) return NULL;
    const char *last = strrchr(url, '/') ? strrchr(url, '/') + 1 : url;
    const char *end = strcmp(last, ".") == 0 || strcmp(last, "..") == 0 ? "/" : "";
    int base_length = *url == '/' ? 0 : (int)(strrchr(jar, '/') + 1 - jar);
    char *path = arena_format(arena, "%.*s%s%s", base_length, jar, url, end);
    normalize(path);
    return strlen(path) < PATH_MAX ? path : NULL;
}

TextList manifest_class_path(Arena *arena, const char *jar, Bytes manifest) {
    TextList paths = {0};
    char *rest = (char *)manifest_attribute(arena, manifest, "Class-Path");
    for (char *url; (url = strsep(&rest, " \t\f"));) {
        if (*url) VECTOR_PUSH(arena, &paths, jar_relative_path(arena, jar, url));
    }
    return paths;
}
