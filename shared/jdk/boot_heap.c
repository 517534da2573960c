#include "jdk/boot_heap.h"

#include "base/options.h"
#include "jdk/platform_string.h"
#include "method_area/loader.h"
#include "runtime/call.h"
#include "runtime/known.h"
#include <string.h>

bool boot_heap_assumes_absent(const char *property) {
#define ASSUMES_ABSENT(prefix)                                                                                         \
    if (text_starts_with(property, prefix)) return true;
#include "jdk/boot_heap.def"
    return false;
}

static Value static_value(const Field *field) { return field_load(class_mirror(field->holder), field); }

// The salt decides in which order Set.of and Map.of iterate, and nothing about where their elements lie.
void boot_heap_set_salt(void) {
    const Field *salt = KNOWN_FIELD("java/util/ImmutableCollections", "SALT32L");
    if (!class_is_initialized(salt->holder)) return;
    int64_t bits = (int64_t)((uint64_t)monotonic_nanos() * 0x9E3779B97F4A7C15 >> 32);
    field_store(class_mirror(salt->holder), salt, (Value){.j = bits});
    field_store(class_mirror(salt->holder), KNOWN_FIELD("java/util/ImmutableCollections", "REVERSE"),
                (Value){.i = (bits & 1) == 0});
}

bool boot_heap_set_locale(Thread *t) {
    if (!heap_pinned_space().length) return true;
    const Field *locale = KNOWN_FIELD("java/util/Locale", "defaultLocale");
    Value value = call_static(t, KNOWN_METHOD("java/util/Locale", "initDefault", "()Ljava/util/Locale;"));
    if (!t->exception) field_store(class_mirror(locale->holder), locale, value);
    return !t->exception;
}

bool boot_heap_has_modules(void) {
    Ref layer = static_value(KNOWN_FIELD("java/lang/System", "bootLayer")).ref;
    return layer && heap_is_pinned(layer);
}

bool boot_heap_has_consumed(const char *property) {
    static const char prefixes[][36] = {"jdk.module.add", "jdk.module.limitmods", "jdk.module.enable.native.access."};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        if (text_starts_with(property, prefixes[i])) return boot_heap_has_modules();
    }
    return false;
}

static LAYERED VECTOR(Handle) warnings;

void boot_heap_keep_warning(Ref line) {
    Loader *boot = loader_builtin(LOADER_BOOT);
    VECTOR_PUSH(&boot->constant, &warnings, loader_root_new(boot, line));
}

static bool print_warnings(Thread *t) {
    VECTOR_EACH (line, &warnings) {
        Ref stream = static_value(KNOWN_FIELD("java/lang/System", "err")).ref;
        call_virtual(t, KNOWN_METHOD("java/io/PrintStream", "println", "(Ljava/lang/String;)V"), stream, **line);
        if (t->exception) return false;
    }
    return true;
}

bool boot_heap_resume_modules(Thread *t) {
    if (!print_warnings(t)) return false;
    const char *class_path = options_class_path();
    Ref text = class_path ? platform_string_new(t, class_path) : 0;
    if (t->exception) return false;
    Ref search_path =
        call_new(t, KNOWN_METHOD("jdk/internal/loader/URLClassPath", "<init>", "(Ljava/lang/String;Z)V"), text, false);
    if (!search_path) return false;
    Ref loader = static_value(KNOWN_FIELD("jdk/internal/loader/ClassLoaders", "APP_LOADER")).ref;
    object_store_ref(loader, KNOWN_OFFSET("jdk/internal/loader/BuiltinClassLoader", "ucp"), search_path);
    call_static(t, KNOWN_METHOD("jdk/internal/misc/VM", "initLevel", "(I)V"), 2);
    return !t->exception;
}
