// The boot heap: JDK 17's initializers that the builder runs, so that jobs need not. See boot_heap.def.
#pragma once

#include "runtime/thread.h"

// Whether an initializer in the boot heap has read this property and found it absent.
bool boot_heap_assumes_absent(const char *property);

// These give the fields that differ from job to job their values: the first before any Java code runs, the second once
// there are system properties (it may collect, and is false with an exception pending). Without a boot heap they do
// nothing.
void boot_heap_set_salt(void);
MUST_CHECK bool boot_heap_set_locale(Thread *t);

// Whether the mapped layer holds the module graph and the built-in class loaders.
bool boot_heap_has_modules(void);

// Whether starting that module graph has removed this property, as it does the module options.
bool boot_heap_has_consumed(const char *property);

// For the builder: a line that starting the module graph has printed on standard error, for every job to print.
void boot_heap_keep_warning(Ref line);

// Stands in for System.initPhase2 where it does. False with an exception pending. May collect.
MUST_CHECK bool boot_heap_resume_modules(Thread *t);
