#include "method_area/elementary.h"

#include <math.h>

enum { SIN = 1, COS, TAN, EXP, LOG, POW };

void elementary_mark_methods(Class *math) {
    static const char names[][4] = {
        [SIN] = "sin", [COS] = "cos", [TAN] = "tan", [EXP] = "exp", [LOG] = "log", [POW] = "pow"};
    for (int function = SIN; function <= POW; function++) {
        const Symbol *name = symbol_of(names[function]);
        for (Method *method = math->methods; method < math->methods + math->method_count; method++) {
            if (method->name == name) method->elementary = (uint8_t)function;
        }
    }
}

// C makes 1 of some powers of 1 and -1 that Java leaves undefined.
static double power(double x, double y) {
    if (y == 2) return x * x;
    return fabs(x) == 1 && !isfinite(y) ? NAN : pow(x, y);
}

// Math promises an error of at most one ulp. For a huge angle close to a multiple of pi/2, the C library keeps to that
// only in its long double functions.
static bool is_huge(double angle) { return fabs(angle) > 1e8; }

double elementary_apply(int32_t function, double x, double y) {
    switch (function) {
    case SIN: return is_huge(x) ? (double)sinl(x) : sin(x);
    case COS: return is_huge(x) ? (double)cosl(x) : cos(x);
    case TAN: return is_huge(x) ? (double)tanl(x) : tan(x);
    case EXP: return exp(x);
    case LOG: return log(x);
    default: return power(x, y);
    }
}
