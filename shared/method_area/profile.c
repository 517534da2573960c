#include "method_area/profile.h"

#include "base/lock.h"
#include "base/vector.h"
#include "method_area/loader.h"

static Lock lock = LOCK_INITIALIZER;
static Arena list_arena;
static VECTOR(Narrow) profiled_methods;

static COLD ProfileCell *make_profile(Method *method) {
    LOCK_SCOPE(&lock);
    if (method->profile) return method->profile;
    Loader *loader = method->holder->loader;
    if (loader->kind != LOADER_CUSTOM) VECTOR_PUSH(&list_arena, &profiled_methods, narrow(method));
    STORE_RELEASE(&method->profile, ARENA_ARRAY(&loader->state, ProfileCell, profile_length(method)));
    return method->profile;
}

ProfileCell *profile_of(Method *method) {
    ProfileCell *cells = LOAD_ACQUIRE(&method->profile);
    return cells ? cells : make_profile(method);
}

void profiles_visit(void (*visit)(Method *method, void *context), void *context) {
    LOCK_SCOPE(&lock);
    VECTOR_EACH (method, &profiled_methods) visit(widen(*method), context);
}
