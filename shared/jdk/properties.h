// The system properties that come from the VM and its command line, and other facts about the VM.
#pragma once

#include "base/arena.h"

#define VM_NAME "Carafe 64-Bit Server VM"
#define VM_VENDOR "The Carafe project"

// "mixed mode" and the like.
const char *vm_mode(void);

// The options of the command line that were for the VM, with spaces between.
const char *vm_arguments_text(Arena *arena);

// The class library's version in full, such as "17.0.15+6". Never collects.
const char *jdk_version(void);
