// From a set of loaded classes to a layer.
#pragma once

#include "compiler/compiler.h"
#include "layer/hints.h"
#include "proto/builder.pb-c.h"

// Links everything, compiles `methods`, and leaves the VM as a job must find it: ready to be written out, and unfit to
// run anything.
void build_layer(Thread *t, Arena *arena, MethodList methods, CodeUse use);

// Lists what this build has added to the layer beneath, for the catalog.
void build_describe(Arena *arena, Wire__BuildResult *result);
