// The functions of java.lang.Math that the C library stands in for, in every tier so that all give the same results.
// Their bytecode would use StrictMath, which is slower, and further from HotSpot in the last digit.
#pragma once

#include "method_area/class.h"

// Sets Method.elementary in `math`, which is that class.
void elementary_mark_methods(Class *math);

// `function` is a Method.elementary. Only pow has a use for `y`.
double elementary_apply(int32_t function, double x, double y);
