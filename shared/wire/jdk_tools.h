// The programs in a JDK's bin folder. Each but `java` is the launcher with a main module and a few options built in.
#pragma once

#include "base/common.h"

typedef struct JdkTool {
    char name[12];
    char main[64];           // As -m takes it; empty for `java`.
    bool expands_wildcards;  // In the class path among the tool's own arguments.
    char vm_options[144];    // Separated by spaces.
} JdkTool;

// NULL if no JDK has such a program.
const JdkTool *jdk_tool_named(const char *name);
