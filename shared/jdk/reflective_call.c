// Method.invoke and Constructor.newInstance.
#include "jni/jni_support.h"
#include "runtime/boxing.h"
#include "runtime/call.h"
#include "runtime/exception.h"
#include "runtime/frame.h"
#include "runtime/known.h"
#include "runtime/loading.h"
#include "runtime/reflection.h"

// After 15 calls the JDK would generate a class to make the rest, which takes longer than most jobs gain from it.
// Raising the limit here needs no system property that a program would see.
static void delay_accessor_generation(void) {
    enum { CALLS_WORTH_A_CLASS = 20000 };
    const Field *limit = KNOWN_FIELD("jdk/internal/reflect/ReflectionFactory", "inflationThreshold");
    int32_t *value = &FIELD(int32_t, class_mirror(limit->holder), limit->offset);
    if (*value < CALLS_WORTH_A_CLASS) *value = CALLS_WORTH_A_CLASS;
}

// Converts `arguments`, an Object[] or null, to `types`, a Class[]. Collects only when it fails.
static bool unpack_arguments(Thread *t, Slot *slot, Ref types, Ref arguments) {
    int32_t count = arguments ? array_length(arguments) : 0;
    if (count != array_length(types)) return reflect_reject(t, "wrong number of arguments");
    for (int32_t i = 0; i < count; i++) {
        const Class *type = mirror_class(ARRAY_DATA(Ref, types)[i]);
        Ref argument = ARRAY_DATA(Ref, arguments)[i];
        Value value = {.j = argument};
        bool fits = type->kind == KIND_PRIMITIVE ? box_unwrap(argument, type->type, &value)
                                                 : !argument || object_is_instance(argument, type);
        if (!fits) return reflect_reject(t, argument ? "argument type mismatch" : NULL);
        slot = slot_put(slot, type->type, value);
    }
    return true;
}

// Calls `method`, and wraps whatever it throws. False with an exception pending.
static bool call_target(Thread *t, Method *method, Ref receiver, Ref types, Ref arguments, Value *result) {
    Slot slots[method->argument_slots + 1];
    slots[0] = slot_of_ref(receiver);
    if (!unpack_arguments(t, method->access & ACC_STATIC ? slots : slots + 1, types, arguments)) return false;
    *result = call_method(t, method, slots);
    if (!t->exception) return true;
    Method *wrap = KNOWN_METHOD("java/lang/reflect/InvocationTargetException", "<init>", "(Ljava/lang/Throwable;)V");
    Ref wrapper = call_new(t, wrap, exception_take(t));
    if (wrapper) t->exception = wrapper;
    return false;
}

static Ref invoke_method(Thread *t, jobject reflected, jobject receiver, jobjectArray arguments) {
    delay_accessor_generation();
    Method *method = reflect_method_of(jni_ref(reflected));
    if (!class_initialize(t, method->holder)) return 0;
    if (!(method->access & ACC_STATIC)) {
        if (!jni_require_object(t, receiver)) return 0;
        if (!object_is_instance(jni_ref(receiver), method->holder))
            return reflect_reject(t, "object is not an instance of declaring class");
        method = class_select_method(object_class(jni_ref(receiver)), method);
    }
    Ref types = FIELD(Ref, jni_ref(reflected), KNOWN_OFFSET("java/lang/reflect/Method", "parameterTypes"));
    Value result;
    return call_target(t, method, jni_ref(receiver), types, jni_ref(arguments), &result)
               ? box_new(t, method->return_type, result)
               : 0;
}

static Ref invoke_constructor(Thread *t, jobject reflected, jobjectArray arguments) {
    delay_accessor_generation();
    Method *constructor = reflect_method_of(jni_ref(reflected));
    Handle object = handle_new(t, jni_allocate(t, constructor->holder));
    if (!*object) return 0;
    Ref types = FIELD(Ref, jni_ref(reflected), KNOWN_OFFSET("java/lang/reflect/Constructor", "parameterTypes"));
    Value unused;
    return call_target(t, constructor, *object, types, jni_ref(arguments), &unused) ? *object : 0;
}

JVM_EXPORT jobject JVM_InvokeMethod(JNIEnv *env, jobject method, jobject receiver, jobjectArray arguments) {
    VM_ENTRY(env);
    return jni_local(t, invoke_method(t, method, receiver, arguments));
}

JVM_EXPORT jobject JVM_NewInstanceFromConstructor(JNIEnv *env, jobject constructor, jobjectArray arguments) {
    VM_ENTRY(env);
    return jni_local(t, invoke_constructor(t, constructor, arguments));
}

static Value invoke(Thread *t, Slot *arguments) {
    return (Value){
        .j = invoke_method(t, jni_argument(&arguments[0]), jni_argument(&arguments[1]), jni_argument(&arguments[2]))};
}

static Value new_instance(Thread *t, Slot *arguments) {
    return (Value){.j = invoke_constructor(t, jni_argument(&arguments[0]), jni_argument(&arguments[1]))};
}

static const NativeMethod method_accessor[] = {
    {"invoke0", "(Ljava/lang/reflect/Method;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;", invoke, NULL},
};
NATIVE_CLASS("jdk/internal/reflect/NativeMethodAccessorImpl", method_accessor);

static const NativeMethod constructor_accessor[] = {
    {"newInstance0", "(Ljava/lang/reflect/Constructor;[Ljava/lang/Object;)Ljava/lang/Object;", new_instance, NULL},
};
NATIVE_CLASS("jdk/internal/reflect/NativeConstructorAccessorImpl", constructor_accessor);

// A call in bytecode never gets to these two, since it has a call site to link.
static Value refuse_polymorphic_call(Thread *t, UNUSED Slot *arguments) {
    const Method *method = ((const MethodFrame *)t->top_frame)->method;
    exception_throw(t, "java/lang/UnsupportedOperationException", "MethodHandle.%s cannot be invoked reflectively",
                    method->name->text);
    return NO_VALUE;
}

static const NativeMethod method_handle[] = {
    {"invoke", "([Ljava/lang/Object;)Ljava/lang/Object;", refuse_polymorphic_call, NULL},
    {"invokeExact", "([Ljava/lang/Object;)Ljava/lang/Object;", refuse_polymorphic_call, NULL},
};
NATIVE_CLASS("java/lang/invoke/MethodHandle", method_handle);
