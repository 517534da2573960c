// Running a native method, for every tier.
#include "jni/binding.h"
#include "jni/functions.h"
#include "jni/locals.h"
#include "jni/x86_64/c_call.h"
#include "runtime/frame.h"
#include "runtime/monitor.h"
#include "runtime/upcalls.h"

static void add_arguments(CArguments *arguments, const Symbol *shape, Slot *slot, const Slot *end) {
    for (const char *type = shape->text; slot < end; slot += type_slots((BasicType)*type++)) {
        switch (*type) {
        case TYPE_REFERENCE: c_arguments_add_integer(arguments, (uintptr_t)jni_argument(slot)); break;
        case TYPE_LONG: c_arguments_add_integer(arguments, (uint64_t)slot_long(slot)); break;
        case TYPE_DOUBLE: c_arguments_add_float(arguments, (uint64_t)slot_long(slot)); break;
        case TYPE_FLOAT: c_arguments_add_float(arguments, slot->bits); break;
        default: c_arguments_add_integer(arguments, slot->bits);
        }
    }
}

// C leaves the bits beyond a result's type undefined.
static Value java_result(CResult result, BasicType type) {
    switch (type) {
    case TYPE_VOID: return NO_VALUE;
    case TYPE_REFERENCE: return (Value){.j = jni_ref((jobject)(intptr_t)result.integer)};
    case TYPE_LONG: return (Value){.j = result.integer};
    case TYPE_FLOAT:
    case TYPE_DOUBLE: return (Value){.d = result.floating};
    case TYPE_BOOLEAN: return (Value){.j = (uint8_t)result.integer != 0};
    default: return (Value){.j = int_narrow((int32_t)result.integer, type)};
    }
}

static Value call_jni_function(Thread *t, void *function, const Method *method, Slot *slots, Slot *owner) {
    uint64_t stack[method->argument_slots + 1];
    CArguments arguments;
    c_arguments_start(&arguments, stack);
    t->jni_functions = &jni_functions;
    c_arguments_add_integer(&arguments, (uintptr_t)env_of_thread(t));
    if (method->access & ACC_STATIC) c_arguments_add_integer(&arguments, (uintptr_t)jni_argument(owner));
    add_arguments(&arguments, method->shape, slots, owner);

    LocalFrame locals;
    local_frame_open(t, &locals);
    thread_enter_safe(t);
    CResult result = c_call(function, &arguments);
    thread_leave_safe(t);
    Value value = t->exception ? NO_VALUE : java_result(result, method->return_type);
    local_frame_close(t, &locals);
    return value;
}

static inline Value call_function(Thread *t, void *function, const Method *method, Slot *slots, Slot *owner) {
    if (method->native->kind == NATIVE_JNI) return call_jni_function(t, function, method, slots, owner);
    HANDLE_SCOPE(t);
    return ((VmNative)function)(t, slots);
}

static COLD Value call_synchronized(Thread *t, void *function, const Method *method, Slot *slots, Slot *owner) {
    monitor_enter(t, slot_ref(owner));
    Value result = call_function(t, function, method, slots, owner);
    return monitor_exit(t, slot_ref(owner)) ? result : NO_VALUE;
}

Value native_call(Thread *t, Method *method, const Slot *arguments) {
    // After the arguments comes the receiver once more, or the mirror for a static method.
    uint32_t count = method->argument_slots;
    Slot slots[count + 1];
    Slot *owner = &slots[count];
    *owner = method->access & ACC_STATIC ? slot_of_ref(class_mirror(method->holder)) : arguments[0];
    // Volatile only so that this does not become a call of memcpy, which takes a tenth of the time here.
    for (uint32_t i = count; i-- > 0;) slots[i] = ((const volatile Slot *)arguments)[i];
    MethodFrame frame = {.method = method, .slots = slots, .top = owner + 1};
    frame_push(t, &frame.record, FRAME_NATIVE);

    Value result = NO_VALUE;
    void *function = LOAD_ACQUIRE(&method->native->function);
    if (UNLIKELY(!function)) function = native_bind(t, method);
    if (LIKELY(function)) {
        result = UNLIKELY(method->access & ACC_SYNCHRONIZED) ? call_synchronized(t, function, method, slots, owner)
                                                             : call_function(t, function, method, slots, owner);
    }
    frame_pop(t, &frame.record);
    return result;
}
