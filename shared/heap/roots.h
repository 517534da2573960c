// All that the collector asks of the runtime, which defines these functions. Every thread is stopped meanwhile.
// They may visit places that hold null. Those whose visitor may change a place visit it at most once.
#pragma once

#include "heap/object.h"

// What keeps objects alive: threads, global handles, monitors in use, and the loaders that never go away.
void roots_visit_strong(RefVisitor visit, void *context);

// The roots of all other loaders. They count as strong, but in a full collection.
void roots_visit_custom_loaders(RefVisitor visit, void *context);

// For a full collection: the roots that live as long as `loader_object`, a ClassLoader, does.
void roots_visit_loader(Ref loader_object, RefVisitor visit, void *context);

// For a full collection: the ClassLoaders of the methods that are running. The visitor must not change a place.
void roots_visit_running_loaders(RefVisitor visit, void *context);

// A full collection has marked all that lives: the loaders whose objects are not among that go away.
void roots_unload_loaders(bool (*is_live)(Ref object));

// Weak handles and interned strings. The visitor clears a place whose object has died.
void roots_visit_weak(RefVisitor visit, void *context);
