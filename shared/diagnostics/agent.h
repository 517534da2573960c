// The JDK's management agent, which is the JMX server that JConsole and VisualVM connect to.
#pragma once

#include "runtime/thread.h"

// Calls a static method of jdk.internal.agent.Agent, with `text` unless that is NULL. Loads the agent's module first.
// May leave an exception pending, and may collect.
Value agent_call(Thread *t, const char *name, const char *descriptor, const char *text);

// Starts it if a -Dcom.sun.management option asks for that. Returns false after printing why it failed. May collect.
MUST_CHECK bool agent_start_if_asked(Thread *t);
