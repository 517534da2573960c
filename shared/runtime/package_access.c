#include "runtime/package_access.h"

#include "base/lock.h"
#include "base/options.h"
#include "runtime/call.h"
#include "runtime/class_mirror.h"
#include "runtime/known.h"
#include "runtime/resolve.h"

struct Admission {
    Handle domain;
    Admission *next;
};

static Lock admissions_lock = LOCK_INITIALIZER;
static LAYERED Table guards;  // From a Constant.

static Ref security_manager(void) {
    const Field *manager = KNOWN_FIELD("java/lang/System", "security");
    return FIELD(Ref, class_mirror(manager->holder), manager->offset);
}

bool class_is_restricted(const Class *from, const Class *klass) {
    klass = class_element(klass);
    if (from->loader->kind < LOADER_APP || klass->loader->kind >= LOADER_APP || !klass->file) return false;
    return (klass->package->module && !klass->package->exported_to_all) || text_starts_with(klass->name->text, "sun/");
}

static bool is_admitted(const Loader *loader, const Class *klass, Ref domain) {
    for (const Admission *each = table_get(&loader->admissions, klass); each; each = each->next) {
        if (*each->domain == domain) return true;
    }
    return false;
}

static void admit(Loader *loader, const Class *klass, Ref domain) {
    LOCK_SCOPE(&admissions_lock);
    Admission *admission = ARENA_NEW(&loader->state, Admission);
    *admission = (Admission){loader_root_new(loader, domain), table_get(&loader->admissions, klass)};
    table_put(&loader->admissions, &loader->state, klass, admission);
}

// As in `java`, a domain that has once been given a restricted class keeps it, whatever manager comes later.
bool class_check_package_access(Thread *t, const Class *from, Loader *loader, const Class *klass) {
    klass = class_element(klass);
    if (loader->kind == LOADER_BOOT || !klass->file || options.building_layer) return true;
    bool is_restricted = class_is_restricted(from, klass);
    if (!is_restricted && !security_manager()) return true;
    Ref domain = mirror_protection_domain(from);
    if (!domain || is_admitted(loader, klass, domain)) return true;
    if (security_manager()) {
        Method *check = KNOWN_METHOD("java/lang/ClassLoader", "checkPackageAccess",
                                     "(Ljava/lang/Class;Ljava/security/ProtectionDomain;)V");
        call_java(t, check, *loader->object, class_mirror(klass), mirror_protection_domain(from));
        if (t->exception) return false;
    }
    if (is_restricted) admit(loader_current(loader), klass, mirror_protection_domain(from));
    return true;
}

bool security_manager_has_own_rules(void) {
    Ref manager = security_manager();
    if (LIKELY(!manager)) return false;
    const Method *check =
        class_find_method(object_class(manager), SYMBOL("checkPackageAccess"), SYMBOL("(Ljava/lang/String;)V"));
    return !check || check->holder->loader->kind != LOADER_BOOT;
}

uint8_t *package_access_find_guard(const Constant *entry) { return table_get(&guards, entry); }

uint8_t *package_access_guard(const Class *from, uint32_t index) {
    const Constant *entry = &from->file->constants[index];
    if (!table_get(&guards, entry))
        table_put(&guards, &from->loader->constant, entry, arena_allocate(&from->loader->guards, 1));
    return table_get(&guards, entry);
}

static bool names_restricted_class(const Class *from, uint32_t index) {
    if (constant_is_member(from->file->tags[index])) index = from->file->constants[index].member.owner;
    return from->file->tags[index] == CONSTANT_CLASS && from->resolved[index] &&
           class_is_restricted(from, from->resolved[index]);
}

void package_access_unresolve(Class *from) {
    void **predicted = NULL;
    for (uint32_t i = 1; from->resolved && i < from->file->constant_count; i++) {
        if (!names_restricted_class(from, i)) continue;
        if (!predicted) predicted = ARENA_ARRAY(&from->loader->constant, void *, from->file->constant_count);
        predicted[i] = from->resolved[i];
    }
    for (uint32_t i = 1; predicted && i < from->file->constant_count; i++) {
        if (predicted[i]) from->resolved[i] = NULL;
    }
    from->predicted = predicted;
}
