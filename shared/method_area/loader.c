#include "method_area/loader.h"

#include "base/lock.h"
#include <string.h>

enum { FIRST_ROOT_BLOCK = 8, LARGEST_ROOT_BLOCK = 1024 };

struct RootBlock {
    RootBlock *older;
    uint32_t count, capacity;
    Ref roots[];
};

static LAYERED Loader *builtin_loaders[LOADER_CUSTOM];
static LAYERED Loader *newest_loader;
static Lock lock = LOCK_INITIALIZER;

static Loader *add_loader(LoaderKind kind, Ref object) {
    Arena state = ARENA_IN(SECTION_STATE);
    Loader *loader = kind == LOADER_CUSTOM ? ARENA_NEW(&state, Loader) : guards_allocate(sizeof(Loader));
    *loader = (Loader){.kind = kind,
                       .object = &loader->object_root,
                       .object_root = object,
                       .guards = ARENA_IN(SECTION_GUARDS),
                       .state = state,
                       .constant = ARENA_IN(SECTION_CONSTANT),
                       .code = ARENA_IN(SECTION_CODE),
                       .unnamed.loader = loader};
    LOCK_SCOPE(&lock);
    loader->next = newest_loader;
    STORE_RELEASE(&newest_loader, loader);
    return loader;
}

void loaders_start(void) {
    if (newest_loader) return;
    for (LoaderKind kind = LOADER_BOOT; kind < LOADER_CUSTOM; kind++) builtin_loaders[kind] = add_loader(kind, 0);
}

Loader *loader_new(Ref object) { return add_loader(LOADER_CUSTOM, object); }

Loader *loader_builtin(LoaderKind kind) { return builtin_loaders[kind]; }

Loader *loaders_first(void) { return LOAD_ACQUIRE(&newest_loader); }

static RootBlock *add_root_block(Loader *loader) {
    RootBlock *older = loader->roots;
    uint32_t capacity =
        older && !address_is_layered(older) ? MIN(older->capacity * 2, LARGEST_ROOT_BLOCK) : FIRST_ROOT_BLOCK;
    RootBlock *block = arena_allocate(&loader->state, sizeof(RootBlock) + capacity * sizeof(Ref));
    block->older = older;
    block->capacity = capacity;
    return loader->roots = block;
}

Handle loader_root_new(Loader *loader, Ref value) {
    LOCK_SCOPE(&lock);
    RootBlock *block = loader->roots;
    if (!block || address_is_layered(block) || block->count == block->capacity) block = add_root_block(loader);
    block->roots[block->count] = value;
    return &block->roots[block->count++];
}

void loader_depend_on(Loader *loader, Loader *other) {
    if (other == loader || other->kind != LOADER_CUSTOM || table_get(&loader->dependencies, other)) return;
    loader_root_new(loader, *other->object);
    LOCK_SCOPE(&lock);
    table_put(&loader->dependencies, &loader->state, other, other);
}

void loaders_free_dead(void) {
    for (Loader **link = &newest_loader; *link;) {
        if (!(*link)->is_dead) {
            link = &(*link)->next;
            continue;
        }
        Loader dead = **link;  // It lies in its own arena.
        *link = dead.next;
        arena_free(&dead.guards);
        arena_free(&dead.state);
        arena_free(&dead.constant);
        arena_free(&dead.code);
    }
}

void loader_visit_roots(Loader *loader, void (*visit)(Ref *place, void *context), void *context) {
    if (loader->object_root) visit(&loader->object_root, context);
    bool visits_layered = loader->slot && loader->object_root;
    for (RootBlock *block = loader->roots; block && (visits_layered || !address_is_layered(block));
         block = block->older) {
        for (uint32_t i = 0; i < block->count; i++) {
            if (block->roots[i]) visit(&block->roots[i], context);
        }
    }
}

Package *loader_package(Loader *loader, const Symbol *name) {
    Package *package = table_get(&loader->packages, name);
    if (package) return package;
    LOCK_SCOPE(&lock);
    package = table_get(&loader->packages, name);
    if (package) return package;
    package = ARENA_NEW(&loader->state, Package);
    *package = (Package){.name = name, .loader = loader};
    table_put(&loader->packages, &loader->state, name, package);
    return package;
}

Package *loader_package_of(Loader *loader, const Symbol *class_name) {
    return loader_package(loader, symbol_intern(class_name->text, package_name_length(class_name)));
}

size_t package_name_length(const Symbol *class_name) {
    const char *slash = memrchr(class_name->text, '/', class_name->length);
    return slash ? (size_t)(slash - class_name->text) : 0;
}

void loader_add_defined(Class *klass) {
    LOCK_SCOPE(&lock);
    klass->next_in_loader = klass->loader->defined;
    STORE_RELEASE(&klass->loader->defined, klass);
}
