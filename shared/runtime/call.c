#include "runtime/call.h"

#include "runtime/allocate.h"
#include "runtime/exception.h"
#include "runtime/loading.h"
#include "runtime/upcalls.h"
#include <stdarg.h>

Value call_method(Thread *t, Method *method, const Slot *arguments) {
    ASSERT(!t->exception);
    return LOAD_ACQUIRE(&method->code) ? compiled_call(t, method, arguments) : interpreter_call(t, method, arguments);
}

// Reads the arguments whose types `shape` lists.
static void read_arguments(const char *shape, va_list values, Slot *slot) {
    for (; *shape; shape++) {
        Value value = NO_VALUE;
        switch (*shape) {
        case TYPE_LONG: value.j = va_arg(values, int64_t); break;
        case TYPE_DOUBLE: value.d = va_arg(values, double); break;
        case TYPE_FLOAT: value.f = (float)va_arg(values, double); break;
        default: value.i = va_arg(values, int32_t);
        }
        slot = slot_put(slot, (BasicType)*shape, value);
    }
}

// Declares `arguments` and fills it from the variadic ones that follow `method`, but for its first `skipped`
// references.
#define COLLECT_ARGUMENTS(method, skipped)                                                                             \
    Slot arguments[(method)->argument_slots + 1];                                                                      \
    arguments[0] = slot_of_ref(0);                                                                                     \
    va_list values;                                                                                                    \
    va_start(values, method);                                                                                          \
    read_arguments((method)->shape->text + (skipped), values, arguments + (skipped));                                  \
    va_end(values)

// Initializes the method's class, and makes the receiver if `makes_receiver`, while the arguments are in handles.
static bool prepare_call(Thread *t, Method *method, Slot *arguments, bool makes_receiver) {
    HANDLE_SCOPE(t);
    uint32_t count = method->argument_slots;
    Handle kept = t->handle_top;
    // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Branch): the method's shape fills exactly `count` slots.
    for (uint32_t i = 0; i < count; i++) handle_new(t, arguments[i].is_ref ? arguments[i].bits : 0);
    if (!class_initialize(t, method->holder)) return false;
    if (makes_receiver) {
        Ref receiver = object_new(t, method->holder);
        if (!receiver) return false;
        kept[0] = receiver;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (arguments[i].is_ref) arguments[i].bits = kept[i];
    }
    return true;
}

Value call_java(Thread *t, Method *method, ...) {
    COLLECT_ARGUMENTS(method, 0);
    return call_method(t, method, arguments);
}

Value call_static(Thread *t, Method *method, ...) {
    COLLECT_ARGUMENTS(method, 0);
    return prepare_call(t, method, arguments, false) ? call_method(t, method, arguments) : NO_VALUE;
}

Value call_virtual(Thread *t, Method *method, ...) {
    COLLECT_ARGUMENTS(method, 0);
    Method *selected = class_select_method(object_class(slot_ref(arguments)), method);
    if (selected) return call_method(t, selected, arguments);
    exception_throw(t, "java/lang/IncompatibleClassChangeError", NULL);
    return NO_VALUE;
}

Ref call_new(Thread *t, Method *constructor, ...) {
    COLLECT_ARGUMENTS(constructor, 1);
    if (!prepare_call(t, constructor, arguments, true)) return 0;
    HANDLE_SCOPE(t);
    Handle receiver = handle_new(t, slot_ref(arguments));
    call_method(t, constructor, arguments);
    return t->exception ? 0 : *receiver;
}
