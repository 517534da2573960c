// Linking a class (JVMS 5.4). Its tables exist since it was loaded; what is left is to verify it, to impose the loader
// constraints of its overrides, and to tell compiled code of them before the class can have instances.
// Every step can be repeated, so threads that link the same class at once need not wait for each other.
#include "runtime/loading.h"

#include "base/activity.h"
#include "base/options.h"
#include "method_area/dispatch.h"
#include "runtime/constraints.h"
#include "runtime/exception.h"
#include "runtime/prediction.h"
#include "runtime/upcalls.h"
#include "runtime/whereabouts.h"
#include "verifier/verifier.h"
#include <string.h>

typedef struct Linking {
    Thread *t;
    Class *klass;
} Linking;

static const void *load_for_verifier(void *context, const Symbol *name) {
    const Linking *linking = context;
    return name == linking->klass->file->name ? linking->klass : class_load(linking->t, linking->klass->loader, name);
}

static const ClassFile *file_of(const void *klass) { return ((const Class *)klass)->file; }

static const void *super_of(const void *klass) { return ((const Class *)klass)->super; }

static bool same_package(const void *one, const void *other) {
    return ((const Class *)one)->package == ((const Class *)other)->package;
}

COLD bool class_verify(Thread *t, Class *klass) {
    Linking linking = {t, klass};
    if (klass->file->major_version < JAVA_6) return native_verify_old_class(t, klass);
    VerifierHost host = {.context = &linking,
                         .load = load_for_verifier,
                         .current = klass,
                         .file_of = file_of,
                         .super_of = super_of,
                         .same_package = same_package};
    ClassError error;
    VerifyResult result = verify_class(klass->file, &host, &error);
    if (result != VERIFY_REJECTED) return result == VERIFY_PASSED;
    // Stack maps were optional in the version that brought them.
    if (klass->file->major_version == JAVA_6) return native_verify_old_class(t, klass);
    exception_throw(t, error.error_class, "%s", error.message);
    return false;
}

// The builder's verdict on a slot's class holds if the names that it rests on mean the same here.
static bool ensure_verified(Thread *t, Class *klass) {
    if (klass->verified && (klass->generated_for || options.building_layer || prediction_replay(t, klass))) return true;
    if (t->exception) return false;
    if (klass->verified) prediction_failed(t, klass);
    if (!class_verify(t, klass)) return false;
    klass->verified = true;
    return true;
}

static COLD void throw_override_violation(const Linking *linking, const Method *overridden, const Method *selected,
                                          const Symbol *type) {
    SCRATCH_ARENA(scratch);
    const Class *super = overridden->holder, *holder = selected->holder;
    const char *name = class_external_name(&scratch, linking->klass), *type_name = name_with_dots(&scratch, type->text);
    const char *super_name = class_external_name(&scratch, super), *holder_name = class_external_name(&scratch, holder);
    const char *super_loader = loader_external_name(&scratch, super->loader);
    const char *holder_loader = loader_external_name(&scratch, holder->loader);
    const char *super_place = class_whereabouts_with_parent(&scratch, super);
    const char *holder_place = class_whereabouts_with_parent(&scratch, holder);
    if (class_is_interface(super)) {
        exception_throw(linking->t, "java/lang/LinkageError",
                        "loader constraint violation in interface itable initialization for class %s: when selecting "
                        "method '%s' the class loader %s for super interface %s, and the class loader %s of the "
                        "selected method's %s, %s have different Class objects for the type %s used in the signature "
                        "(%s; %s)",
                        name, method_external_name(&scratch, overridden), super_loader, super_name, holder_loader,
                        class_external_kind(holder), holder_name, type_name, super_place, holder_place);
        return;
    }
    exception_throw(linking->t, "java/lang/LinkageError",
                    "loader constraint violation for class %s: when selecting overriding method '%s' the class loader "
                    "%s of the selected method's type %s, and the class loader %s for its super type %s have different "
                    "Class objects for the type %s used in the signature (%s; %s)",
                    name, method_external_name(&scratch, selected), holder_loader, holder_name, super_loader,
                    super_name, type_name, holder_place, super_place);
}

void method_mark_overridden(Thread *t, Method *method) {
    // The compiler adds a dependent and then reads the flag, so one of the two sees the other's write.
    if (!LOAD_ACQUIRE(&method->overridden)) __atomic_store_n(&method->overridden, true, __ATOMIC_SEQ_CST);
    // Even if another thread set the flag: it may not have finished invalidating.
    if (__atomic_load_n(&method->dependents, __ATOMIC_SEQ_CST)) compiler_method_overridden(t, method);
}

static bool link_override(Method *overridden, Method *selected, void *context) {
    const Linking *linking = context;
    const Symbol *disputed = selected->stand_in ? NULL
                                                : constraints_impose(selected->descriptor, selected->holder->loader,
                                                                     overridden->holder->loader);
    if (disputed) {
        throw_override_violation(linking, overridden, selected, disputed);
        return false;
    }
    method_mark_overridden(linking->t, overridden);
    return true;
}

static bool link_supertypes(Thread *t, const Class *klass) {
    if (klass->super && !class_link(t, klass->super)) return false;
    for (uint32_t i = 0; i < klass->interface_count; i++) {
        if (!class_link(t, klass->interfaces[i])) return false;
    }
    return true;
}

bool class_link(Thread *t, Class *klass) {
    if (class_state(klass) == CLASS_CACHED && !class_demand(t, klass)) return false;
    ClassState state = class_state(klass);
    if (state != CLASS_LOADED) return true;
    ACTIVITY_SCOPE(ACTIVITY_LINKING);
    Linking linking = {t, klass};
    // The poll bounds the recursion over a deep hierarchy.
    if (!thread_poll(t) || !link_supertypes(t, klass)) return false;
    if (!ensure_verified(t, klass)) return false;
    if (!dispatch_visit_overrides(klass, link_override, &linking)) return false;
    __atomic_compare_exchange_n(klass->state, &state, CLASS_LINKED, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
    return true;
}
