// Making the boot heap, as jdk/boot_heap.def lists it. This is the only Java code that the builder runs: the JDK's
// own initializers, on a class library that was never started and so knows nothing about a process.
#pragma once

#include "proto/daemon.pb-c.h"
#include "runtime/thread.h"

// For the JDK layer.
void snapshot_jdk(Thread *t);

// For an application's layer: the built-in loaders, without a class path, and the module graph that its options give.
void snapshot_modules(Thread *t, const Wire__App *application);

// Initializes the boot loader's linked classes that have no initializer to run, so that code needs no guard for them.
void snapshot_trivial_classes(Thread *t);
