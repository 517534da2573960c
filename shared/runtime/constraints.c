#include "runtime/constraints.h"

#include "base/options.h"
#include "base/vector.h"
#include "runtime/loading.h"
#include <string.h>

// The loaders that must agree on one name.
typedef struct Constraint {
    struct Constraint *next;  // For the same name and other loaders.
    Class *klass;             // NULL until one of them has loaded it.
    VECTOR(Loader *) loaders;
} Constraint;

Lock class_table_lock = LOCK_INITIALIZER;
static Table constraints_by_name;
static Arena arena = {.source = 1 + SECTION_STATE};

static Loader *representative(Loader *loader) {
    return loader->kind == LOADER_CUSTOM ? loader : loader_builtin(LOADER_APP);
}

static Class *loaded_by(Loader *loader, const Symbol *name) {
    if (loader->kind == LOADER_CUSTOM) return class_find_loaded(loader, name);
    Class *klass = NULL;
    for (LoaderKind kind = LOADER_BOOT; !klass && kind < LOADER_CUSTOM; kind++)
        klass = class_find_loaded(loader_builtin(kind), name);
    return klass;
}

static Constraint *find_constraint(const Symbol *name, const Loader *loader) {
    for (Constraint *constraint = table_get(&constraints_by_name, name); constraint; constraint = constraint->next) {
        VECTOR_EACH (member, &constraint->loaders) {
            if (*member == loader) return constraint;
        }
    }
    return NULL;
}

static Class *meaning(const Symbol *name, Loader *loader, const Constraint *constraint) {
    return constraint ? constraint->klass : loaded_by(loader, name);
}

static Constraint *constraint_new(const Symbol *name, Loader *loader) {
    Constraint *constraint = ARENA_NEW(&arena, Constraint);
    constraint->next = table_get(&constraints_by_name, name);
    VECTOR_PUSH(&arena, &constraint->loaders, loader);
    table_put(&constraints_by_name, &arena, name, constraint);
    return constraint;
}

static bool impose(const Symbol *name, Loader *one, Loader *other) {
    Class *loaded = loaded_by(one, name);
    if (loaded && loaded == loaded_by(other, name)) return true;
    LOCK_SCOPE(&class_table_lock);
    Constraint *first = find_constraint(name, one), *second = find_constraint(name, other);
    if (first && first == second) return true;
    Class *first_class = meaning(name, one, first), *second_class = meaning(name, other, second);
    if (first_class && second_class) return first_class == second_class;
    Constraint *merged = second ? second : constraint_new(name, other);
    merged->klass = first_class ? first_class : second_class;
    if (!first) {
        VECTOR_PUSH(&arena, &merged->loaders, one);
        return true;
    }
    VECTOR_EACH (member, &first->loaders) VECTOR_PUSH(&arena, &merged->loaders, *member);
    first->loaders.count = 0;
    return true;
}

// The next class from `type` on that loaders could disagree on, or NULL. Only built-in ones define those of java/.
static const char *next_disputable(const char *type) {
    while ((type = strchr(type, TYPE_REFERENCE)) && text_starts_with(type, "Ljava/")) type = descriptor_skip(type);
    return type;
}

bool constraints_arise_from(const Symbol *descriptor) { return next_disputable(descriptor->text) != NULL; }

const Symbol *constraints_impose(const Symbol *descriptor, Loader *one, Loader *other) {
    one = representative(one);
    other = representative(other);
    if (one == other || options.building_layer) return NULL;
    for (const char *type = descriptor->text; (type = next_disputable(type)); type = descriptor_skip(type)) {
        const Symbol *name = descriptor_class_name(type);
        if (!impose(name, one, other)) return name;
    }
    return NULL;
}

const Class *constraints_bind(Loader *loader, Class *klass) {
    if (!constraints_by_name.buckets) return NULL;
    Constraint *constraint = find_constraint(klass->name, representative(loader));
    if (!constraint) return NULL;
    if (!constraint->klass) constraint->klass = klass;
    return constraint->klass == klass ? NULL : constraint->klass;
}

static void forget_dead_members(Constraint *constraint) {
    if (constraint->klass && constraint->klass->loader->is_dead) constraint->klass = NULL;
    uint32_t kept = 0;
    VECTOR_EACH (member, &constraint->loaders) {
        if (!(*member)->is_dead) constraint->loaders.items[kept++] = *member;
    }
    constraint->loaders.count = kept;
}

void constraints_forget_dead_loaders(void) {
    TABLE_EACH (entry, &constraints_by_name) {
        Constraint *first = widen(entry->value);
        for (Constraint **link = &first; *link;) {
            forget_dead_members(*link);
            if ((*link)->loaders.count) {
                link = &(*link)->next;
            } else {
                *link = (*link)->next;
            }
        }
        entry->value = narrow(first);
    }
}
