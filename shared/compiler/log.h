// What the options ask the compiler to tell: -XX:+PrintCompilation and the map for `perf`.
#pragma once

#include "interpreter/interpreter.h"
#include "method_area/code.h"

// Whether `pattern`, a glob over "pkg/Class.method", names `method`.
bool method_matches(const Method *method, const char *pattern);

// Lists the code of the layers for `perf`, if asked to.
void log_start(void);

void log_compiled(const Code *code, int64_t nanos);
void log_declined(const Method *method, const char *why);
void log_invalidated(const Code *code);
void log_deoptimization(const Code *code, const ResumeFrame *innermost, const char *why);
