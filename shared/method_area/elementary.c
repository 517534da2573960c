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

double elementary_apply(int32_t function, double x, double y) {
    switch (function) {
    case SIN: return sin(x);
    case COS: return cos(x);
    case TAN: return tan(x);
    case EXP: return exp(x);
    case LOG: return log(x);
    default: return power(x, y);
    }
}
