// When methods are compiled. The interpreter's side of it is in interpreter/interpreter.h.
#pragma once

#include "runtime/thread.h"

// Has private code made for `method`, entered at `entry_bci`: now or in the background, as the options say.
// May collect; never throws.
void policy_ask_for_code(Thread *t, Method *method, int32_t entry_bci);
