// The command line of `javac`, `jar` or another of the JDK's tools, restated as one for `java`.
#pragma once

#include "base/options.h"
#include "wire/jdk_tools.h"

// `arguments` follow the tool's name, and end with NULL. Those that start with -J are for the VM.
TextList tool_words(const JdkTool *tool, char **arguments);
