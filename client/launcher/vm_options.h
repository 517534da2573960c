// The options that `java` hands on to the VM. A mistake ends the process with java's message and status.
#pragma once

#include "base/options.h"

// Applies `words` to `options` in order, between JAVA_TOOL_OPTIONS and _JAVA_OPTIONS, and checks that the sizes agree.
void vm_options_apply(TextList words);

void vm_property_set(const char *name, const char *value);

// Applies what follows "-XX:". Returns false if there is no such flag.
MUST_CHECK bool vm_flag_apply(const char *flag);

// Lists the flags that Carafe acts on, with the values that are in force.
void vm_flags_print(void);

void vm_option_warn(const char *message);

// Prints that the VM could not be initialized, and why, and exits with status 1.
_Noreturn void vm_initialization_fail(const char *why);

// Prints a line, then that the VM could not be created, and exits with status 1.
_Noreturn void vm_option_fail(const char *format, ...) PRINTF_LIKE(1, 2);
