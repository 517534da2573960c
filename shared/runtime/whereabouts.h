// How the messages of errors describe loaders and the places of classes. Results are in `arena`; none collects.
#pragma once

#include "method_area/loader.h"

// "'app'", "'bootstrap'" or "my.Loader @1b6d3586".
const char *loader_external_name(Arena *arena, const Loader *loader);

// "p.A is in unnamed module of loader 'app'".
const char *class_whereabouts(Arena *arena, const Class *klass);

// The same, followed by ", parent loader ..." if its loader is a custom one.
const char *class_whereabouts_with_parent(Arena *arena, const Class *klass);

// "p.A and p.B are in ...", or if their modules differ "p.A is in ...; q.B is in ...".
const char *classes_whereabouts(Arena *arena, const Class *one, const Class *other);
