// The agents of -javaagent options.
#pragma once

#include "runtime/thread.h"

// Reads their manifests, before the VM is created. Exits with java's message if one will not do.
void java_agents_prepare(void);

// Starts them in order, once the VM has booted. Exits if one fails.
void java_agents_start(Thread *t);
