// Undoing what an application's layer predicts about the class path.
#include "compiler/compiler.h"
#include "layer/contents.h"
#include "method_area/call_site.h"
#include "method_area/loader.h"
#include "runtime/resolve.h"

static bool is_unclaimed(const Class *klass) { return klass && class_state(class_element(klass)) == CLASS_CACHED; }

// An entry whose class is loaded has resolved to the right thing, and running code may rely on it staying so.
static void forget_resolutions(Class *klass) {
    const ClassFile *file = klass->file;
    for (uint32_t i = 1; klass->resolved && i < file->constant_count; i++) {
        ConstantTag tag = file->tags[i];
        bool is_member = tag == CONSTANT_FIELD || tag == CONSTANT_METHOD || tag == CONSTANT_INTERFACE_METHOD;
        if (is_member && is_unclaimed(klass->resolved[file->constants[i].member.owner])) klass->resolved[i] = NULL;
    }
    for (uint32_t i = 1; klass->resolved && i < file->constant_count; i++) {
        if (file->tags[i] == CONSTANT_CLASS && is_unclaimed(klass->resolved[i])) klass->resolved[i] = NULL;
    }
}

static void unlink_call_sites(Class *klass) {
    for (Method *method = klass->methods; method < klass->methods + klass->method_count; method++) {
        for (CallSite *site = method_call_sites(method); site && site->bci != UINT32_MAX; site++) {
            if (site->target && is_unclaimed(site->target->holder)) site->target = NULL;
        }
    }
}

static bool holds_class_path_code(const Code *code) {
    for (const Narrow *method = code->inlined; *method; method++) {
        if (class_is_from_class_path(((const Method *)widen(*method))->holder)) return true;
    }
    return false;
}

// A generated class keeps its entries, which no name would find again; it is unreachable unless it has been claimed.
static void distrust(Thread *t, UNUSED void *context) {
    if (layer_status.distrusted) return;
    layer_status.distrusted = true;
    for (Class *klass = loader_builtin(LOADER_APP)->defined; klass; klass = klass->next_in_loader) {
        if (!klass->file || klass->generated_for || !class_is_from_class_path(klass)) continue;
        if (is_unclaimed(klass)) {
            klass->verified = false;
            klass->resolved = NULL;
            klass->nest_host = NULL;
        }
        forget_resolutions(klass);
        unlink_call_sites(klass);
    }
    compiler_invalidate(t, holds_class_path_code);
}

void layer_distrust(Thread *t) { safepoint_run(t, distrust, NULL); }
