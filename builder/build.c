#include "builder/build.h"

#include "builder/audit.h"
#include "builder/class_path.h"
#include "builder/classes.h"
#include "builder/failure.h"
#include "builder/slots.h"
#include "builder/snapshot.h"
#include "compiler/install.h"
#include "interpreter/interpreter.h"
#include "layer/contents.h"
#include "runtime/allocate.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"
#include "runtime/known.h"
#include "runtime/loading.h"
#include "runtime/package_access.h"

static bool is_spent(const Method *method) {
    return method == method->holder->initializer && class_is_initialized(method->holder);
}

// Verifying one class can load another. A class that fails stays unverified, and fails again in the job that links it.
static void link_all(Thread *t, Arena *arena) {
    Table tried = {0};
    for (bool again = true; again;) {
        again = false;
        EACH_CLASS (klass) {
            if (class_state(klass) != CLASS_LOADED || table_get(&tried, klass)) continue;
            table_put(&tried, arena, klass, klass);
            if (!class_link(t, klass)) exception_take(t);
            again = true;
        }
    }
}

// No hint needs to name the methods of a generated class: they run whenever its call site does.
static void add_generated_methods(Thread *t, Arena *arena, MethodList *methods) {
    EACH_CLASS (klass) {
        if (class_state(klass) < CLASS_LINKED) continue;
        bool is_generated = klass->hidden && !address_is_layered(klass);
        EACH_METHOD (method, klass) {
            if (!method->info->code || method->hinted || !is_generated) continue;
            compiler_prepare(t, method);
            VECTOR_PUSH(arena, methods, method);
        }
    }
}

// A slot's classes get new mirrors in each job.
static void store_constants(Thread *t) {
    EACH_CLASS (klass) {
        if (!klass->has_constant_statics || klass->loader->slot || class_is_initialized(klass)) continue;
        if (!class_store_constants(t, klass)) build_check(t, klass->name->text);
        klass->has_constant_statics = false;
    }
}

// So that no job has to write to a shared string. One whose hash is 0 is left for the job to find that out.
static void hash_pinned_strings(void) {
    Bytes space = heap_pinned_space();
    for (const uint8_t *at = space.data; at < space.data + space.length; at += object_size(object_ref(at))) {
        Ref string = object_ref(at);
        if (object_class(string) != KNOWN_CLASS("java/lang/String")) continue;
        int32_t hash = 0;
        for (int32_t i = 0; i < string_length(string); i++) {
            uint16_t unit = 0;
            string_get_utf16(string, i, 1, &unit);
            hash = 31 * hash + unit;
        }
        FIELD(int32_t, string, KNOWN_OFFSET("java/lang/String", "hash")) = hash;
    }
}

static void hide_until_claimed(void) {
    static Arena constant = {.source = 1 + SECTION_CONSTANT};
    SCRATCH_ARENA(scratch);
    VECTOR(Narrow) preloaded = {0};
    EACH_CLASS (klass) {
        if (!klass->file) continue;
        if (klass->loader->kind != LOADER_BOOT) {
            *klass->state = CLASS_CACHED;
        } else if (klass->initializer || class_state(klass) < CLASS_INITIALIZED) {
            VECTOR_PUSH(&scratch, &preloaded, narrow(klass->state));
        }
    }
    layer_contents.preloaded.count = preloaded.count;
    layer_contents.preloaded.items = arena_copy(&constant, preloaded.items, preloaded.count * sizeof(Narrow));
}

static void forget_this_process(void) {
    natives_unbind_all();
    EACH_CLASS (klass) {
        EACH_METHOD (method, klass) {
            if (method->info->code) method->profile = NULL;
            method->compile_state = method->deopt_count = 0;
            method->heat = 0;
        }
    }
}

static void settle_reserves(CodeUse use) {
    EACH_CLASS (klass) {
        EACH_METHOD (method, klass) (use == CODE_FOR_JDK ? code_move_to_reserve : code_use_reserve)(method);
    }
}

static void keep_profiles(MethodList methods) {
    VECTOR_EACH (method, &methods) {
        if ((*method)->profile && (*method)->code) profile_keep(*method);
    }
}

static void unresolve_restricted_classes(void) {
    for (Class *klass = loader_builtin(LOADER_APP)->defined; klass; klass = klass->next_in_loader) {
        if (klass->file && !klass->generated_for) package_access_unresolve(klass);
    }
}

void build_layer(Thread *t, Arena *arena, MethodList methods, CodeUse use) {
    VECTOR_EACH (method, &methods) {
        (*method)->hinted = true;
        if (!is_spent(*method)) compiler_prepare(t, *method);
    }
    link_all(t, arena);
    add_generated_methods(t, arena, &methods);
    link_all(t, arena);
    class_path_note_needs();
    snapshot_trivial_classes(t);
    store_constants(t);
    hide_until_claimed();
    collect_into_pinned_space(t);
    hash_pinned_strings();
    audit_pinned_objects();

    VECTOR_EACH (method, &methods) {
        if (!is_spent(*method) && !compiler_compile(t, *method, use)) build_check(t, "compiling");
        (*method)->hinted = use == CODE_FOR_APPLICATION || !(*method)->code;
    }
    collect_into_pinned_space(t);  // The mirrors of array classes that the compiler has made.
    settle_reserves(use);
    if (use == CODE_FOR_APPLICATION) keep_profiles(methods);
    slots_seal();
    unresolve_restricted_classes();
    forget_this_process();
    compiler_freeze();
    strings_freeze();
    symbols_freeze();
    audit_code_index();
}
