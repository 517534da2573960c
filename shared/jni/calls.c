// JNI's functions that call methods and constructors.
#include "jni/functions.h"
#include "runtime/call.h"
#include "runtime/exception.h"

typedef enum CallKind { CALL_VIRTUAL, CALL_NONVIRTUAL, CALL_STATIC } CallKind;

// Exactly one of the two is used.
typedef struct ArgumentSource {
    va_list *list;
    const jvalue *array;
} ArgumentSource;

Value value_of_jvalue(jvalue value, BasicType type) {
    switch (type) {
    case TYPE_BOOLEAN: return (Value){.j = value.z != 0};
    case TYPE_LONG:
    case TYPE_DOUBLE: return (Value){.j = value.j};
    default: return (Value){.j = int_narrow(value.i, type)};
    }
}

static jvalue next_jvalue(ArgumentSource *source, BasicType type) {
    if (!source->list) return *source->array++;
    switch (type) {
    case TYPE_REFERENCE: return (jvalue){.l = va_arg(*source->list, jobject)};
    case TYPE_LONG: return (jvalue){.j = va_arg(*source->list, jlong)};
    case TYPE_FLOAT: return (jvalue){.f = (float)va_arg(*source->list, double)};
    case TYPE_DOUBLE: return (jvalue){.d = va_arg(*source->list, double)};
    default: return (jvalue){.i = va_arg(*source->list, int)};
    }
}

static Value invoke(Thread *t, CallKind kind, jobject receiver, Method *method, ArgumentSource source) {
    EXCEPTION_ASIDE(t);
    Slot slots[method->argument_slots + 1];
    Slot *slot = slots;
    const char *shape = method->shape->text;
    if (!(method->access & ACC_STATIC)) {
        if (!jni_require_object(t, receiver)) return NO_VALUE;
        *slot++ = slot_of_ref(jni_ref(receiver));
        shape++;
    }
    for (; *shape; shape++) {
        BasicType type = (BasicType)*shape;
        jvalue argument = next_jvalue(&source, type);
        slot = slot_put(slot, type,
                        type == TYPE_REFERENCE ? (Value){.j = jni_ref(argument.l)} : value_of_jvalue(argument, type));
    }
    if (kind == CALL_VIRTUAL && !(method->access & ACC_STATIC)) {
        Method *selected = class_select_method(object_class(jni_ref(receiver)), method);
        if (!selected) {
            exception_throw(t, "java/lang/IncompatibleClassChangeError", NULL);
            return NO_VALUE;
        }
        method = selected;
    }
    Value result = call_method(t, method, slots);
    return t->exception ? NO_VALUE : result;
}

static jobject construct(Thread *t, jclass klass, Method *constructor, ArgumentSource source) {
    Ref object;
    {
        EXCEPTION_ASIDE(t);
        Handle handle = handle_new(t, jni_allocate(t, jni_class(klass)));
        if (*handle) invoke(t, CALL_NONVIRTUAL, (jobject)handle, constructor, source);
        object = t->exception ? 0 : *handle;
    }
    return jni_local(t, object);
}

#define UNPACK(...) __VA_ARGS__

// Defines the three forms of a function: with `...`, with a va_list and with an array. `parameters`, in parentheses,
// come between `env` and `id`, and `names` lists them. `body` is a statement that uses `t`, `id` and `source`.
// `keep` and `give` carry the result past va_end, and are empty for void.
#define THREE_FORMS(name, Type, parameters, names, keep, give, body)                                                   \
    static Type name##_from(JNIEnv *env, UNPACK parameters, jmethodID id, ArgumentSource source) {                     \
        VM_ENTRY(env);                                                                                                 \
        body;                                                                                                          \
    }                                                                                                                  \
    static Type name##A(JNIEnv *env, UNPACK parameters, jmethodID id, const jvalue *array) {                           \
        keep name##_from(env, UNPACK names, id, (ArgumentSource){.array = array});                                     \
        give;                                                                                                          \
    }                                                                                                                  \
    static Type name##V(JNIEnv *env, UNPACK parameters, jmethodID id, va_list given) {                                 \
        va_list list;                                                                                                  \
        va_copy(list, given);                                                                                          \
        keep name##_from(env, UNPACK names, id, (ArgumentSource){.list = &list});                                      \
        va_end(list);                                                                                                  \
        give;                                                                                                          \
    }                                                                                                                  \
    static Type name(JNIEnv *env, UNPACK parameters, jmethodID id, ...) {                                              \
        va_list list;                                                                                                  \
        va_start(list, id);                                                                                            \
        keep name##_from(env, UNPACK names, id, (ArgumentSource){.list = &list});                                      \
        va_end(list);                                                                                                  \
        give;                                                                                                          \
    }

// `finish` makes a statement of the expression that yields the Value.
#define CALLS(Name, Type, keep, give, finish)                                                                          \
    THREE_FORMS(Call##Name##Method, Type, (jobject object), (object), keep, give,                                      \
                finish(invoke(t, CALL_VIRTUAL, object, (Method *)id, source)))                                         \
    THREE_FORMS(CallNonvirtual##Name##Method, Type, (jobject object, UNUSED jclass klass), (object, klass), keep,      \
                give, finish(invoke(t, CALL_NONVIRTUAL, object, (Method *)id, source)))                                \
    THREE_FORMS(CallStatic##Name##Method, Type, (UNUSED jclass klass), (klass), keep, give,                            \
                finish(invoke(t, CALL_STATIC, NULL, (Method *)id, source)))

#define RETURN_i(value) return (value).i
#define RETURN_j(value) return (value).j
#define RETURN_f(value) return (value).f
#define RETURN_d(value) return (value).d
#define RETURN_OBJECT(value) return jni_local(t, (value).ref)
#define PRIMITIVE_CALLS(Name, Type, type, member) CALLS(Name, Type, Type result =, return result, RETURN_##member)

JNI_EACH_PRIMITIVE(PRIMITIVE_CALLS)
CALLS(Object, jobject, jobject result =, return result, RETURN_OBJECT)
CALLS(Void, void, , , UNPACK)
THREE_FORMS(NewObject, jobject, (jclass klass), (klass), jobject result =, return result,
            return construct(t, klass, (Method *)id, source))

void jni_add_call_functions(JniFunctions *table) {
#define ADD_FORMS(name) table->name = name, table->name##V = name##V, table->name##A = name##A;
#define ADD_CALLS(Name, ...)                                                                                           \
    ADD_FORMS(Call##Name##Method) ADD_FORMS(CallNonvirtual##Name##Method) ADD_FORMS(CallStatic##Name##Method)
    JNI_EACH_PRIMITIVE(ADD_CALLS)
    ADD_CALLS(Object, jobject)
    ADD_CALLS(Void, void)
    ADD_FORMS(NewObject)
}
