// Strings from the bytes of the command line and the file system, which are in the locale's encoding.
// Text beyond ASCII needs the platform's properties to have been read. Each returns 0 with an exception pending when
// it fails, and may collect.
#pragma once

#include "base/options.h"
#include "runtime/thread.h"

MUST_CHECK Ref platform_string_new(Thread *t, const char *text);
MUST_CHECK Ref platform_string_array_new(Thread *t, TextList texts);
