// The VM's side of java.lang.instrument, for -javaagent. Agents can transform classes as they are loaded, and not
// afterwards. A job with an agent uses no layer, so that its transformers see all that they would see on `java`.
#pragma once

#include "runtime/thread.h"

enum { MOST_AGENTS = 64 };

// What the command line and its jar's manifest say of an agent.
typedef struct AgentDescription {
    const char *jar, *premain_class;
    const char *arguments;  // Or NULL.
    bool can_redefine, can_retransform, can_prefix_natives;
} AgentDescription;

// Puts the jar on the class path and calls its premain. At most MOST_AGENTS times, on the main thread.
// Returns false with an exception pending. May collect.
MUST_CHECK bool instrumentation_start_agent(Thread *t, const AgentDescription *description);
