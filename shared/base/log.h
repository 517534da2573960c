// The log that -Xlog configures, with HotSpot's selections, decorations and line format.
//
// A line has a level and a set of tags, written "gc,heap". Until something is configured, warnings go to the standard
// output and the rest nowhere.
#pragma once

#include "base/common.h"

typedef enum LogLevel { LOG_OFF, LOG_ERROR, LOG_WARNING, LOG_INFO, LOG_DEBUG, LOG_TRACE } LogLevel;

// Applies what follows "-Xlog:", which is "selections:output:decorations:options". Before the VM starts. Returns false
// if it is malformed or names a file that cannot be written, and then has logged why.
MUST_CHECK bool log_configure(const char *option);

// Closes the files and forgets all that was configured. For tests.
void log_reset(void);

// Whether anything has been configured.
bool log_is_configured(void);

// Whether the standard output gets the informative lines with these tags, and switching that at any time. A selection
// is a constant such as "class+load"; with `allows_more` it covers lines that have other tags besides. Any thread.
bool log_is_verbose(const char *tags);
void log_set_verbose(const char *selection, bool allows_more, bool verbose);

// Any thread.
bool log_is_enabled(const char *tags, LogLevel level);
void log_print(const char *tags, LogLevel level, const char *format, ...) PRINTF_LIKE(3, 4);
