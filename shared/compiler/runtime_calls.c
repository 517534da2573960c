#include "compiler/runtime_calls.h"

#include "compiler/deoptimize.h"
#include "runtime/allocate.h"
#include "runtime/exception.h"
#include "runtime/loading.h"
#include "runtime/monitor.h"
#include <math.h>

const RuntimeCallInfo runtime_call_info[RUNTIME_CALL_COUNT] = {
#define RUNTIME_CALL(name, function, kind, parameters, result) {#name, parameters, kind, (BasicType)(result)},
#include "compiler/runtime_calls.def"
#undef RUNTIME_CALL
};

static void throw_not_implemented(Thread *t, Ref receiver, const Class *interface) {
    SCRATCH_ARENA(arena);
    exception_throw(t, "java/lang/IncompatibleClassChangeError",
                    "Class %s does not implement the requested interface %s",
                    class_external_name(&arena, object_class(receiver)), class_external_name(&arena, interface));
}

void runtime_calls_fill(uintptr_t *table) {
#define RUNTIME_CALL(name, function, ...) table[RUNTIME_##name] = (uintptr_t)(function);
#include "compiler/runtime_calls.def"
#undef RUNTIME_CALL
}
