#include "compiler/runtime_calls.h"

#include "runtime/allocate.h"
#include "runtime/loading.h"
#include "runtime/monitor.h"
#include <math.h>

const RuntimeCallInfo runtime_call_info[RUNTIME_CALL_COUNT] = {
#define RUNTIME_CALL(name, function, kind, parameters, result) {#name, parameters, kind, (BasicType)(result)},
#include "compiler/runtime_calls.def"
#undef RUNTIME_CALL
};

static int32_t is_subtype(UNUSED Thread *t, const Class *klass, const Class *super) {
    return class_is_subtype(klass, super);
}

void runtime_calls_fill(uintptr_t *table) {
#define RUNTIME_CALL(name, function, ...) table[RUNTIME_##name] = (uintptr_t)(function);
#include "compiler/runtime_calls.def"
#undef RUNTIME_CALL
}
