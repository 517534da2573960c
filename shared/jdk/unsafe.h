// jdk.internal.misc.Unsafe. An offset is in bytes from the start of the object, or of the mirror for a static field.
#pragma once

#include "runtime/thread.h"

// Initializes UnsafeConstants and fills it in. Call before Unsafe is initialized. False with an exception pending.
MUST_CHECK bool unsafe_set_constants(Thread *t);
