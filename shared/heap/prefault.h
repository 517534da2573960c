// Getting fresh pages on an idle processor, before a pause has to wait for them. On a virtual machine they can cost
// more than all the copying.
#pragma once

#include "base/common.h"

// After a young collection, which copied so much: expects the same of the next.
void prefault_plan(size_t copied_bytes);

// For running threads.
bool prefault_is_due(void);

// The next piece, if one is due. For the collector's thread.
Bytes prefault_next(void);
