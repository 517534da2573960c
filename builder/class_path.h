// An application's class path, searched as the JDK's URLClassPath searches it. Each file that a search depends on,
// or depends on the absence of, becomes an input of the layer.
//
// An entry that this reader cannot follow exactly (a jar that an index names, an odd URL, an archive that libzip
// refuses) ends the path: classes from there on are not cached.
#pragma once

#include "layer/contents.h"

typedef struct FoundClass {
    Bytes bytes;
    const Symbol *url;  // Of the entry that holds it.
    PathEntry *entry;
    bool by_name;          // That entry is a plain jar: as long as it is unchanged, the name implies the bytes.
    TextList directories;  // Those that come before it, with a final slash; in the constant section.
} FoundClass;

// `paths` are absolute, without symbolic links.
void class_path_open(char *const *paths, size_t count);

// Reads the class into `arena`. False if there is none, or none that can be cached.
MUST_CHECK bool class_path_find(Arena *arena, const Symbol *name, FoundClass *found);

// The same from the jar of a module on the module path.
MUST_CHECK bool module_jar_find(Arena *arena, const char *jar, const Symbol *name, FoundClass *found);

// The names of all classes in the jars, but for module-info and what lies in META-INF.
NameList class_path_jar_classes(Arena *arena);

// Fills in PathEntry.needs, once all classes are loaded.
void class_path_note_needs(void);
