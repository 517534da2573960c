// Reading jars from C in a job, through the JDK's own libzip. Few jobs need that, so it is loaded on first use.
#pragma once

#include "base/arena.h"

typedef struct Jar Jar;

// NULL if it is no jar. Opening one that is open costs little.
Jar *jar_open(const char *path);
void jar_close(Jar *jar);

// These take a NULL jar as an empty one. The contents are in `arena`; `data` is NULL if there are none.
bool jar_has_entry(Jar *jar, const char *name);
Bytes jar_read_entry(Arena *arena, Jar *jar, const char *name);
