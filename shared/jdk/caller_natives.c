// The natives that ask who is calling: for reflection, serialization and the security manager.
#include "base/vector.h"
#include "jni/jni_support.h"
#include "runtime/allocate.h"
#include "runtime/class_mirror.h"
#include "runtime/exception.h"
#include "runtime/frame.h"
#include "runtime/known.h"
#include "runtime/loading.h"
#include "runtime/reflection.h"

// Compares names, so that asking loads nothing.
static bool extends_boot_class(const Class *klass, const Symbol *name) {
    while (klass && !(klass->name == name && klass->loader->kind == LOADER_BOOT)) klass = klass->super;
    return klass;
}

// Whether `method` only passes a call on, for reflection or a method handle.
static bool is_call_plumbing(const Method *method) {
    if (method->linker != LINKER_NONE || (method->info->hints & HINT_LAMBDA_FORM)) return true;
    if (method->name == SYMBOL("invoke") && extends_boot_class(method->holder, SYMBOL("java/lang/reflect/Method")))
        return true;
    return extends_boot_class(method->holder, SYMBOL("jdk/internal/reflect/MethodAccessorImpl"));
}

static Value reflection_get_caller_class(Thread *t, Slot *arguments UNUSED) {
    FrameWalker walker = frames_of(t);
    CHECK(frames_next(&walker));  // getCallerClass itself.
    if (!frames_next(&walker)) return NO_VALUE;
    if (!(walker.method->info->hints & HINT_CALLER_SENSITIVE)) {
        exception_throw(t, "java/lang/InternalError", "CallerSensitive annotation expected at frame 1");
        return NO_VALUE;
    }
    while (frames_next(&walker)) {
        if (!is_call_plumbing(walker.method)) return (Value){.ref = class_mirror(walker.method->holder)};
    }
    return NO_VALUE;
}

JVM_EXPORT jclass JVM_GetCallerClass(JNIEnv *env) {
    VM_ENTRY(env);
    return jni_local(t, reflection_get_caller_class(t, NULL).ref);
}

static const NativeMethod reflection_methods[] = {
    {"getCallerClass", "()Ljava/lang/Class;", reflection_get_caller_class, NULL},
};
NATIVE_CLASS("jdk/internal/reflect/Reflection", reflection_methods);

JVM_EXPORT jobject JVM_LatestUserDefinedLoader(JNIEnv *env) {
    VM_ENTRY(env);
    for (FrameWalker walker = frames_of(t); frames_next(&walker);) {
        const Class *holder = walker.method->holder;
        if (holder->loader->kind == LOADER_BOOT || holder->loader->kind == LOADER_PLATFORM) continue;
        if (extends_boot_class(holder, SYMBOL("jdk/internal/reflect/MagicAccessorImpl"))) continue;
        return jni_local(t, *holder->loader->object);
    }
    return NULL;
}

JVM_EXPORT jobjectArray JVM_GetClassContext(JNIEnv *env) {
    VM_ENTRY(env);
    SCRATCH_ARENA(arena);
    VECTOR(Class *) classes = {0};
    for (FrameWalker walker = frames_of(t); frames_next(&walker);) {
        if (!(walker.method->access & ACC_NATIVE) && !is_call_plumbing(walker.method))
            VECTOR_PUSH(&arena, &classes, walker.method->holder);
    }
    return jni_local(t, reflect_class_array(t, classes.items, classes.count));
}

#define CONTEXT_CLASS "java/security/AccessControlContext"

// `domains` are consecutive handles.
static Ref access_context_new(Thread *t, const Ref *domains, int32_t count, bool privileged, const Ref *given) {
    Handle array = handle_new(t, count ? array_new(t, KNOWN_CLASS("[Ljava/security/ProtectionDomain;"), count) : 0);
    if (t->exception || !class_initialize(t, KNOWN_CLASS(CONTEXT_CLASS))) return 0;
    for (int32_t i = 0; i < count; i++) array_store_ref(*array, i, domains[i]);
    Ref context = object_new(t, KNOWN_CLASS(CONTEXT_CLASS));
    if (!context) return 0;
    object_store_ref(context, KNOWN_OFFSET(CONTEXT_CLASS, "context"), *array);
    object_store_ref(context, KNOWN_OFFSET(CONTEXT_CLASS, "privilegedContext"), *given);
    FIELD(bool, context, KNOWN_OFFSET(CONTEXT_CLASS, "isPrivileged")) = privileged;
    FIELD(bool, context, KNOWN_OFFSET(CONTEXT_CLASS, "isAuthorized")) = true;
    return context;
}

// The protection domains on the stack, down to the caller of the latest doPrivileged.
static Value controller_get_stack_context(Thread *t, Slot *arguments UNUSED) {
    enum { GIVEN_CONTEXT_LOCAL = 1, CALLER_LOCAL = 2 };  // Parameters of AccessController.executePrivileged.
    Handle given = handle_new(t, 0);
    const Ref *domains = t->handle_top;
    int32_t count = 0;
    bool privileged = false;
    for (FrameWalker walker = frames_of(t); !privileged && frames_next(&walker);) {
        const Class *klass = walker.method->holder;
        if (walker.method->name == SYMBOL("executePrivileged") &&
            klass == KNOWN_CLASS("java/security/AccessController")) {
            privileged = true;
            *given = frame_local(&walker, GIVEN_CONTEXT_LOCAL);
            Ref caller = frame_local(&walker, CALLER_LOCAL);
            if (caller) klass = mirror_class(caller);
        }
        Ref domain = mirror_protection_domain(klass);
        if (!domain || (count && domains[count - 1] == domain)) continue;
        handle_new(t, domain);
        count++;
    }
    if (count == 0 && privileged && !*given) return NO_VALUE;
    return (Value){.ref = access_context_new(t, domains, count, privileged, given)};
}

static Value controller_get_inherited_context(Thread *t, Slot *arguments UNUSED) {
    return (Value){.ref = FIELD(Ref, t->object, KNOWN_OFFSET("java/lang/Thread", "inheritedAccessControlContext"))};
}

// Being passed here is what keeps a variable in the caller's frame.
static Value controller_keep_alive(Thread *t UNUSED, Slot *arguments UNUSED) { return NO_VALUE; }

JVM_EXPORT jobject JVM_GetStackAccessControlContext(JNIEnv *env, jclass controller UNUSED) {
    VM_ENTRY(env);
    return jni_local(t, controller_get_stack_context(t, NULL).ref);
}

JVM_EXPORT jobject JVM_GetInheritedAccessControlContext(JNIEnv *env, jclass controller UNUSED) {
    VM_ENTRY(env);
    return jni_local(t, controller_get_inherited_context(t, NULL).ref);
}

static const NativeMethod controller_methods[] = {
    {"getStackAccessControlContext", "()L" CONTEXT_CLASS ";", controller_get_stack_context, NULL},
    {"getInheritedAccessControlContext", "()L" CONTEXT_CLASS ";", controller_get_inherited_context, NULL},
    {"ensureMaterializedForStackWalk", "(Ljava/lang/Object;)V", controller_keep_alive, NULL},
};
NATIVE_CLASS("java/security/AccessController", controller_methods);
