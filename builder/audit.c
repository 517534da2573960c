#include "builder/audit.h"

#include "builder/classes.h"
#include "builder/failure.h"
#include "jdk/boot_heap.h"
#include "layer/identity.h"
#include "method_area/code.h"
#include "runtime/java_string.h"
#include "runtime/known.h"
#include <fnmatch.h>
#include <string.h>

static const char *running_initializer(const Thread *t) {
    for (FrameWalker walker = frames_of(t); frames_next(&walker);) {
        if (walker.method == walker.method->holder->initializer) return walker.method->holder->name->text;
    }
    return "the module system";
}

// The others are part of a layer's key, rule out an application's layer, or are set again in each job.
static bool is_accounted_for(const char *property) {
    return boot_heap_assumes_absent(property) || is_module_option(property) ||
           text_starts_with(property, "jdk.system.module.") || text_starts_with(property, "jdk.boot.class.path.") ||
           strcmp(property, "java.class.path") == 0 || strcmp(property, "java.version") == 0;
}

void audit_call(const Thread *t, const MethodFrame *frame) {
    const Method *method = frame->method;
    if (method != KNOWN_METHOD("java/util/Properties", "getProperty", "(Ljava/lang/String;)Ljava/lang/String;") &&
        method != KNOWN_METHOD("jdk/internal/misc/VM", "getSavedProperty", "(Ljava/lang/String;)Ljava/lang/String;"))
        return;
    AUTO_FREE char *property = string_to_utf8(slot_ref(&frame->slots[method->argument_slots - 1]));
    // Each job works out its own default locale.
    bool is_locale = strcmp(running_initializer(t), "java/util/Locale") == 0 && text_starts_with(property, "user.");
    if (!is_locale && !is_accounted_for(property))
        build_fail("boot heap: %s reads the property %s", running_initializer(t), property);
}

void natives_unbind_all(void) {
    EACH_CLASS (klass) {
        EACH_METHOD (method, klass) {
            if (method->access & ACC_NATIVE) *method->native = (NativeBinding){0};
        }
    }
}

static bool is_pure(const Method *method) {
#define PURE_NATIVES(class_name, names)                                                                                \
    if (strcmp(method->holder->name->text, class_name) == 0 && fnmatch(names, method->name->text, FNM_EXTMATCH) == 0)  \
        return true;
#include "jdk/boot_heap.def"
    return false;
}

void audit_natives(void) {
    EACH_CLASS (klass) {
        EACH_METHOD (method, klass) {
            if ((method->access & ACC_NATIVE) && method->native->function && !is_pure(method))
                build_fail("boot heap: an initializer calls %s.%s", klass->name->text, method->name->text);
        }
    }
}

static bool belongs_to_a_process(const Class *klass) {
    static const char names[][32] = {
        "java/lang/Thread",       "java/lang/ThreadGroup",      "java/io/FileDescriptor",    "java/io/File",
        "java/util/Random",       "java/util/SplittableRandom", "java/nio/MappedByteBuffer", "java/lang/ref/Cleaner",
        "java/lang/ref/Finalizer"};
    for (; klass; klass = klass->super) {
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            if (strcmp(klass->name->text, names[i]) == 0) return true;
        }
    }
    return false;
}

void audit_pinned_objects(void) {
    SCRATCH_ARENA(arena);
    Table checked = {0};
    Bytes space = heap_pinned_space();
    for (const uint8_t *at = space.data; at < space.data + space.length; at += object_size(object_ref(at))) {
        const Class *klass = object_class(object_ref(at));
        if (table_get(&checked, klass)) continue;
        table_put(&checked, &arena, klass, klass);
        if (belongs_to_a_process(klass) || !class_is_initialized(klass))
            build_fail("boot heap: it holds an instance of %s", klass->name->text);
    }
}

static void check_is_shared(const Code *code, UNUSED void *context) {
    if (!code->inlined || code->entry_bci != CODE_METHOD_ENTRY) build_fail("the layer holds code that is for a job");
}

void audit_code_index(void) {
    code_visit_all(check_is_shared, NULL);
    EACH_CLASS (klass) {
        EACH_METHOD (method, klass) {
            const Code *code = method->code ?: method->reserve;
            uintptr_t start = code ? (uintptr_t)code->start : 0;
            if (code && (code_at(start) != code || code_at(start + code->size - 1) != code))
                build_fail("the code of %s.%s is not in the index", klass->name->text, method->name->text);
        }
    }
}
