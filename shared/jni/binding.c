#include "jni/binding.h"

#include "base/utf8.h"
#include "jni/jni_support.h"
#include "jni/start.h"
#include "method_area/loader.h"
#include "runtime/call.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"
#include "runtime/known.h"

#include <stdio.h>
#include <string.h>

const NativeMethod *native_table_find(const Method *method) {
    if (method->holder->loader->kind != LOADER_BOOT) return NULL;
    for (const NativeClass *const *table = __start_carafe_natives; table < __stop_carafe_natives; table++) {
        if (strcmp((*table)->name, method->holder->name->text) != 0) continue;
        for (const NativeMethod *row = (*table)->methods; row < (*table)->methods + (*table)->count; row++)
            if (!strcmp(row->name, method->name->text) && !strcmp(row->descriptor, method->descriptor->text))
                return row;
    }
    return NULL;
}

static void *publish(Method *method, NativeKind kind, void *function) {
    __atomic_store_n(&method->native->kind, kind, __ATOMIC_RELAXED);
    STORE_RELEASE(&method->native->function, function);
    return function;
}

void native_register(Method *method, void *function) {
    if (!native_table_find(method)) publish(method, NATIVE_JNI, function);
}

enum { LONGEST_ESCAPE = sizeof "_0ffff" - 1 };

static bool is_ascii_alphanumeric(uint16_t unit) {
    return (unit >= '0' && unit <= '9') || (unit >= 'A' && unit <= 'Z') || (unit >= 'a' && unit <= 'z');
}

// Writes `text` as the JNI specification escapes it, and returns the end. Returns NULL for a name with a part that
// starts with a digit from 0 to 3, which would read as an escape.
static char *write_escaped(Arena *arena, char *out, const char *text, size_t length) {
    uint16_t *units = ARENA_ARRAY(arena, uint16_t, length + 1);
    size_t count = utf8_decode(text, length, units);
    for (size_t i = 0; i < count; i++) {
        uint16_t unit = units[i];
        if (unit >= '0' && unit <= '3' && (i == 0 || units[i - 1] == '/')) return NULL;
        if (is_ascii_alphanumeric(unit) || unit == '/') {
            *out++ = (char)(unit == '/' ? '_' : unit);
        } else if (unit == '_' || unit == ';' || unit == '[') {
            out = stpcpy(out, unit == '_' ? "_1" : unit == ';' ? "_2" : "_3");
        } else {
            out += snprintf(out, LONGEST_ESCAPE + 1, "_0%04x", unit);
        }
    }
    *out = 0;
    return out;
}

// The short or long JNI name, or NULL if the method can have none.
static const char *jni_name(Arena *arena, const Method *method, bool with_parameters) {
    const Symbol *holder = method->holder->name, *name = method->name, *descriptor = method->descriptor;
    size_t letters = (size_t)holder->length + name->length + descriptor->length;
    char *text = arena_allocate(arena, sizeof "Java____" + LONGEST_ESCAPE * letters);
    char *end = write_escaped(arena, stpcpy(text, "Java_"), holder->text, holder->length);
    if (end) end = write_escaped(arena, stpcpy(end, "_"), name->text, name->length);
    if (end && with_parameters) {
        const char *parameters = descriptor->text + 1;
        size_t length = (size_t)(descriptor_return_type(descriptor) - 1 - parameters);
        end = write_escaped(arena, stpcpy(end, "__"), parameters, length);
    }
    return end ? text : NULL;
}

static void *ask_loader(Thread *t, const Loader *loader, const char *name) {
    Method *find = KNOWN_METHOD("java/lang/ClassLoader", "findNative", "(Ljava/lang/ClassLoader;Ljava/lang/String;)J");
    Ref text = string_new(t, name);
    if (!text) return NULL;
    Value address = call_java(t, find, *loader->object, text);
    return t->exception ? NULL : (void *)(intptr_t)address.j;
}

// Looks in the JDK's own libraries, or in those that the class loader keeps track of in Java.
static void *find_by_name(Thread *t, const Method *method, bool in_jdk) {
    SCRATCH_ARENA(arena);
    for (int with_parameters = 0; with_parameters <= 1; with_parameters++) {
        const char *name = jni_name(&arena, method, with_parameters);
        if (!name) break;
        void *function = in_jdk ? jni_boot_library_symbol(name) : ask_loader(t, method->holder->loader, name);
        if (function || t->exception) return function;
    }
    return NULL;
}

void *native_bind(Thread *t, Method *method) {
    const NativeMethod *row = native_table_find(method);
    if (row && row->function) return publish(method, NATIVE_VM, (void *)row->function);
    void *function = row ? row->jni_function : NULL;
    if (!function && method->holder->loader->kind == LOADER_BOOT) function = find_by_name(t, method, true);
    if (!function) function = find_by_name(t, method, false);
    if (function) return publish(method, NATIVE_JNI, function);
    if (t->exception) return NULL;
    SCRATCH_ARENA(arena);
    exception_throw(t, "java/lang/UnsatisfiedLinkError", "'%s'", method_external_name(&arena, method));
    return NULL;
}
