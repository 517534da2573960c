// The builder's stand-in for the platform and application class loaders: their delegation, without their Java code.
#pragma once

#include "method_area/loader.h"
#include "runtime/thread.h"

// From now on the VM loads those loaders' classes from the JDK's image and the open class path.
void sources_start(void);

// Loads a class that a job has used. If it cannot be cached, notes why in the layer and returns NULL, with nothing
// pending. May collect.
Class *sources_load(Thread *t, Loader *loader, const Symbol *name);

// Keeps the class path's class `name` out of the layer, for this reason.
void sources_refuse(const Symbol *name, const char *reason);
