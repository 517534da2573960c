#include "jdk/properties.h"

#include "jdk/boot_heap.h"
#include "jdk/platform_string.h"
#include "jni/jni_support.h"
#include "runtime/java_string.h"
#include "runtime/known.h"
#include <stdlib.h>

#define DEBIAN_LIBRARY_PATH                                                                                            \
    "/usr/java/packages/lib:/usr/lib/x86_64-linux-gnu/jni:/lib/x86_64-linux-gnu:/usr/lib/x86_64-linux-gnu:"            \
    "/usr/lib/jni:/lib:/usr/lib"

// Names and values by turns. Of two with one name, the class library keeps the later.
typedef struct PropertyList {
    Arena *arena;
    TextList texts;
} PropertyList;

static void add(PropertyList *list, const char *name, const char *value) {
    VECTOR_PUSH(list->arena, &list->texts, name);
    VECTOR_PUSH(list->arena, &list->texts, value);
}

const char *jdk_version(void) {
    const Field *field = KNOWN_FIELD("java/lang/VersionProps", "java_runtime_version");
    return constant_symbol(field->holder->file, field->info->constant_value)->text;
}

const char *vm_mode(void) {
    static const char modes[][20] = {[EXECUTE_MIXED] = "mixed mode",
                                     [EXECUTE_INTERPRETED] = "interpreted mode",
                                     [EXECUTE_COMPILED] = "compiled mode"};
    return modes[options.execution];
}

const char *vm_arguments_text(Arena *arena) {
    const char *text = "";
    VECTOR_EACH (argument, &options.vm_arguments)
        text = arena_format(arena, "%s%s%s", text, *text ? " " : "", *argument);
    return text;
}

static void add_identity(PropertyList *list) {
    add(list, "java.vm.specification.name", "Java Virtual Machine Specification");
    add(list, "java.vm.specification.vendor", "Oracle Corporation");
    add(list, "java.vm.specification.version", "17");
    add(list, "java.vm.name", VM_NAME);
    add(list, "java.vm.vendor", VM_VENDOR);
    add(list, "java.vm.version", jdk_version());  // Programs parse it as the release of Java.
    add(list, "jdk.debug", "release");
    if (options.execution != EXECUTE_INTERPRETED) add(list, "sun.management.compiler", "Carafe 64-Bit Compiler");
}

static void add_paths(PropertyList *list) {
    const char *libraries = getenv("LD_LIBRARY_PATH");
    add(list, "java.home", options.java_home);
    add(list, "sun.boot.library.path", arena_format(list->arena, "%s/lib", options.jdk_home));
    add(list, "java.library.path",
        libraries ? arena_format(list->arena, "%s:" DEBIAN_LIBRARY_PATH, libraries) : DEBIAN_LIBRARY_PATH);
    add(list, "java.class.path", options.class_path ? options.class_path : "");
    if (options.boot_class_path) add(list, "jdk.boot.class.path.append", options.boot_class_path);
}

JVM_EXPORT jobjectArray JVM_GetProperties(JNIEnv *env) {
    VM_ENTRY(env);
    SCRATCH_ARENA(arena);
    PropertyList list = {.arena = &arena};
    add(&list, "java.vm.info", vm_mode());
    add_paths(&list);
    VECTOR_EACH (property, &options.properties) {
        if (!boot_heap_has_consumed(property->name)) add(&list, property->name, property->value);
    }
    add_identity(&list);  // Last, because -D cannot change these.
    return jni_local(t, platform_string_array_new(t, list.texts));
}

JVM_EXPORT jobjectArray JVM_GetVmArguments(JNIEnv *env) {
    VM_ENTRY(env);
    return jni_local(t, platform_string_array_new(t, options.vm_arguments));
}

// The VM adds nothing to what a management agent is told.
JVM_EXPORT jobject JVM_InitAgentProperties(JNIEnv *env UNUSED, jobject properties) { return properties; }

JVM_EXPORT jstring JVM_GetTemporaryDirectory(JNIEnv *env) {
    VM_ENTRY(env);
    return jni_local(t, string_new(t, "/tmp"));
}

JVM_EXPORT jboolean JVM_IsUseContainerSupport(void) { return !options.ignore_containers; }

JVM_EXPORT jboolean JVM_SupportsCX8(void) { return true; }

JVM_EXPORT char *JVM_NativePath(char *path) { return path; }
