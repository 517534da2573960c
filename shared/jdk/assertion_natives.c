// Which classes -ea, -da, -esa and -dsa enable assertions in.
#include "base/options.h"
#include "jni/jni_support.h"
#include "method_area/loader.h"
#include "runtime/allocate.h"
#include "runtime/java_string.h"
#include "runtime/known.h"
#include "runtime/reflection.h"
#include <string.h>

#define DIRECTIVES "java/lang/AssertionStatusDirectives"

// How closely `rule` fits the class called `name`, or -1 if it does not apply.
static ptrdiff_t closeness(const AssertionRule *rule, const char *name) {
    if (!rule->is_package) return strcmp(rule->name, name) ? -1 : PTRDIFF_MAX;
    size_t length = strlen(rule->name);
    bool applies = length ? !strncmp(rule->name, name, length) && name[length] == '.' : !strchr(name, '.');
    return applies ? (ptrdiff_t)length : -1;
}

static Value desired_assertion_status(Thread *t UNUSED, Slot *arguments) {
    const Class *klass = mirror_class(slot_ref(&arguments[0]));
    if (!klass->file) return (Value){.i = false};
    bool enabled = klass->loader->kind == LOADER_BOOT ? options.system_assertions : options.user_assertions;
    SCRATCH_ARENA(scratch);
    const char *name = options.assertion_rules.count ? class_external_name(&scratch, klass) : "";
    ptrdiff_t closest = 0;
    VECTOR_EACH (rule, &options.assertion_rules) {
        if (closeness(rule, name) < closest) continue;
        closest = closeness(rule, name);
        enabled = rule->enabled;
    }
    return (Value){.i = enabled};
}

// Fills two parallel arrays of `directives` with the rules for packages, or with those for classes.
static bool list_rules(Thread *t, Handle directives, bool of_packages, const char *names_field,
                       const char *flags_field) {
    const Field *names = known_field(DIRECTIVES, names_field), *flags = known_field(DIRECTIVES, flags_field);
    int32_t count = 0;
    VECTOR_EACH (rule, &options.assertion_rules) count += rule->is_package == of_packages;
    if (!reflect_set(t, directives, names, array_new(t, KNOWN_CLASS("[Ljava/lang/String;"), count)) ||
        !reflect_set(t, directives, flags, array_new(t, primitive_array_class(TYPE_BOOLEAN), count)))
        return false;
    int32_t index = 0;
    VECTOR_EACH (rule, &options.assertion_rules) {
        if (rule->is_package != of_packages) continue;
        Ref name = string_new(t, rule->name);
        if (!name) return false;
        array_store_ref(field_load(*directives, names).ref, index, name);
        ARRAY_DATA(uint8_t, field_load(*directives, flags).ref)[index++] = rule->enabled;
    }
    return true;
}

static Value retrieve_directives(Thread *t, Slot *arguments UNUSED) {
    Handle directives = handle_new(t, reflect_blank_new(t, KNOWN_CLASS(DIRECTIVES)));
    if (!*directives || !list_rules(t, directives, false, "classes", "classEnabled") ||
        !list_rules(t, directives, true, "packages", "packageEnabled"))
        return NO_VALUE;
    FIELD(uint8_t, *directives, KNOWN_OFFSET(DIRECTIVES, "deflt")) = options.user_assertions;
    return (Value){.ref = *directives};
}

JVM_EXPORT jboolean JVM_DesiredAssertionStatus(JNIEnv *env, jclass unused UNUSED, jclass mirror) {
    VM_ENTRY(env);
    Slot argument = slot_of_ref(jni_ref(mirror));
    return (jboolean)desired_assertion_status(t, &argument).i;
}

JVM_EXPORT jobject JVM_AssertionStatusDirectives(JNIEnv *env, jclass unused UNUSED) {
    VM_ENTRY(env);
    return jni_local(t, retrieve_directives(t, NULL).ref);
}

static const NativeMethod class_methods[] = {
    {"desiredAssertionStatus0", "(Ljava/lang/Class;)Z", desired_assertion_status, NULL},
};
NATIVE_CLASS("java/lang/Class", class_methods);

static const NativeMethod loader_methods[] = {
    {"retrieveDirectives", "()Ljava/lang/AssertionStatusDirectives;", retrieve_directives, NULL},
};
NATIVE_CLASS("java/lang/ClassLoader", loader_methods);
