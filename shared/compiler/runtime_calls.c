#include "compiler/runtime_calls.h"

#include "compiler/deoptimize.h"
#include "compiler/intrinsics/kernels.h"
#include "method_area/elementary.h"
#include "runtime/allocate.h"
#include "runtime/dynamic.h"
#include "runtime/exception.h"
#include "runtime/loading.h"
#include "runtime/monitor.h"
#include "runtime/prediction.h"
#include "runtime/reflection.h"
#include <math.h>
#include <string.h>

const RuntimeCallInfo runtime_call_info[RUNTIME_CALL_COUNT] = {
#define RUNTIME_CALL(name, function, kind, parameters, result) {#name, parameters, kind, (BasicType)(result)},
#include "compiler/runtime_calls.def"
#undef RUNTIME_CALL
};

static Ref new_premarked(Thread *t, Class *klass) {
    Ref object = object_new(t, klass);
    if (object) object_wrote_refs(object, 0, klass->instance_size);
    return object;
}

static Ref new_array_premarked(Thread *t, Class *klass, int32_t length) {
    Ref array = array_new(t, klass, length);
    if (array && klass->kind == KIND_REFERENCE_ARRAY && length <= LONGEST_PREMARKED_ARRAY)
        object_wrote_refs(array, 0, array_size(klass, length));
    return array;
}

static void throw_not_implemented(Thread *t, Ref receiver, const Class *interface) {
    SCRATCH_ARENA(arena);
    exception_throw(t, "java/lang/IncompatibleClassChangeError",
                    "Class %s does not implement the requested interface %s",
                    class_external_name(&arena, object_class(receiver)), class_external_name(&arena, interface));
}

static Ref new_multi_array(Thread *t, Class *klass, Ref length_array) {
    int32_t lengths[UINT8_MAX];
    uint32_t dimensions = (uint32_t)array_length(length_array);
    memcpy(lengths, ARRAY_DATA(int32_t, length_array), dimensions * sizeof(int32_t));
    return array_new_multi(t, klass, lengths, dimensions);
}

static int32_t is_assignable(const Class *to, const Class *from) { return class_is_subtype(from, to); }

void runtime_calls_fill(uintptr_t *table) {
#define RUNTIME_CALL(name, function, ...) table[RUNTIME_##name] = (uintptr_t)(function);
#include "compiler/runtime_calls.def"
#undef RUNTIME_CALL
}
