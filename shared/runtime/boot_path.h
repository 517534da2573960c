// Where the boot loader finds classes: the JDK's image with its --patch-module patches, and -Xbootclasspath/a.
#pragma once

#include "base/arena.h"
#include "base/symbol.h"

typedef struct BootClassFile {
    Bytes bytes;           // `data` is NULL if there is no such class.
    const Symbol *source;  // "jrt:/<module>", a directory or a jar.
    bool in_image;         // Then the bytes last as long as the process; otherwise they are in the caller's arena.
} BootClassFile;

// Sees only the modules that are defined to the boot loader; before there are any, java.base. Never collects.
BootClassFile boot_path_find(Arena *arena, const Symbol *class_name);
