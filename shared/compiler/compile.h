// One compilation from start to end.
#pragma once

#include "compiler/compiler.h"

// Whether asking for code for `method`, entered at `entry_bci`, may still lead to some.
bool compile_is_worth_asking(const Method *method, int32_t entry_bci);

// Compiles and installs private code, unless there is some already or the compiler declines. May collect; never throws.
void compile_for_job(Thread *t, Method *method, int32_t entry_bci);
