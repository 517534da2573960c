// From a set of loaded classes to a layer.
#pragma once

#include "compiler/compiler.h"
#include "layer/hints.h"

// Links everything, compiles `methods`, and leaves the VM as a job must find it: ready to be written out, and unfit to
// run anything.
void build_layer(Thread *t, Arena *arena, MethodList methods, CodeUse use);
