// What java.lang.ClassLoader and Class.forName ask of the VM: defining classes and finding them.
#include "jni/jni_support.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"
#include "runtime/loading.h"
#include "runtime/package_access.h"
#include "runtime/upcalls.h"
#include <string.h>

// The flags of JVM_LookupDefineClass, as java.lang.invoke.MethodHandleNatives.Constants has them.
enum { DEFINE_NESTMATE = 1, DEFINE_HIDDEN = 2, DEFINE_STRONG = 4, DEFINE_TRUSTED = 8 };

static jclass mirror_or_null(Thread *t, const Class *klass) { return klass ? jni_local(t, class_mirror(klass)) : NULL; }

// NULL if `text` is, or is too long for a name.
static const Symbol *symbol_or_null(const char *text) {
    return text && strlen(text) <= SYMBOL_MAX_LENGTH ? symbol_of(text) : NULL;
}

static Class *define(Thread *t, ClassDefinition *definition, const char *name, const jbyte *bytes, jsize length) {
    definition->bytes = (Bytes){(const uint8_t *)bytes, (size_t)MAX(length, 0)};
    definition->name = name ? jni_class_name(t, name) : NULL;
    return t->exception ? NULL : class_define(t, definition);
}

JVM_EXPORT jclass JVM_DefineClassWithSource(JNIEnv *env, const char *name, jobject loader, const jbyte *bytes,
                                            jsize length, jobject protection_domain, const char *source) {
    VM_ENTRY(env);
    ClassDefinition definition = {.loader = loader_of(jni_ref(loader)),
                                  .source = symbol_or_null(source),
                                  .protection_domain = (Handle)protection_domain};
    return mirror_or_null(t, define(t, &definition, name, bytes, length));
}

// Java code has checked that the flags fit together and that the class is in the package of `lookup`.
JVM_EXPORT jclass JVM_LookupDefineClass(JNIEnv *env, jclass lookup, const char *name, const jbyte *bytes, jsize length,
                                        jobject protection_domain, jboolean initialize, int flags, jobject class_data) {
    VM_ENTRY(env);
    if (!jni_require_object(t, lookup)) return NULL;
    ClassDefinition definition = {.loader = jni_class(lookup)->loader,
                                  .source = SYMBOL("__JVM_LookupDefineClass__"),
                                  .protection_domain = (Handle)protection_domain,
                                  .hidden = flags & DEFINE_HIDDEN,
                                  .trusted = flags & DEFINE_TRUSTED,
                                  .class_data = (Handle)class_data};
    if (flags & DEFINE_NESTMATE) definition.nest_host = class_nest_host(t, jni_class(lookup));
    Class *klass = t->exception ? NULL : define(t, &definition, name, bytes, length);
    if (!klass || !(initialize ? class_initialize(t, klass) : class_link(t, klass))) return NULL;
    return mirror_or_null(t, klass);
}

JVM_EXPORT jclass JVM_FindClassFromBootLoader(JNIEnv *env, const char *name) {
    VM_ENTRY(env);
    const Symbol *symbol = symbol_or_null(name);
    return symbol ? mirror_or_null(t, class_try_load(t, loader_builtin(LOADER_BOOT), symbol)) : NULL;
}

JVM_EXPORT jclass JVM_FindClassFromCaller(JNIEnv *env, const char *name, jboolean initialize, jobject loader_object,
                                          jclass caller) {
    VM_ENTRY(env);
    Loader *loader = loader_of(jni_ref(loader_object));
    const Symbol *symbol = symbol_or_null(name);
    Class *klass = symbol ? class_try_load(t, loader, symbol) : NULL;
    if (!klass) {
        if (!t->exception) exception_throw(t, "java/lang/ClassNotFoundException", "%s", name);
        return NULL;
    }
    if (jni_ref(caller) && !class_check_package_access(t, jni_class(caller), loader, klass)) return NULL;
    return !initialize || class_initialize(t, klass) ? mirror_or_null(t, klass) : NULL;
}

JVM_EXPORT jclass JVM_FindLoadedClass(JNIEnv *env, jobject loader_object, jstring dotted_name) {
    VM_ENTRY(env);
    const Symbol *name = jni_ref(dotted_name) ? string_to_internal_name(jni_ref(dotted_name)) : NULL;
    if (!name) return NULL;
    Loader *loader = loader_of(jni_ref(loader_object));
    Class *klass = class_find_loaded(loader, name);
    return mirror_or_null(t, klass || name->text[0] == '[' ? klass : layer_load_class(t, loader, name));
}
