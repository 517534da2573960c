// Global and weak handles. Each kind has one range of addresses, so a handle's address says what it is.
#include "base/lock.h"
#include "base/machine.h"
#include "base/vector.h"
#include "runtime/thread.h"

enum { POOL_CAPACITY = 1 << 26 };

typedef struct HandlePool {
    Ref *places;
    uint32_t count;
    VECTOR(Handle) freed;  // These hold null.
} HandlePool;

static HandlePool strong_pool, weak_pool;
static Arena arena;
static Lock lock = LOCK_INITIALIZER;

static Handle pool_take(HandlePool *pool, Ref ref) {
    LOCK_SCOPE(&lock);
    if (!pool->places) STORE_RELEASE(&pool->places, machine_reserve(POOL_CAPACITY * sizeof(Ref)));
    if (!pool->freed.count && pool->count == POOL_CAPACITY) fatal("too many global references");
    Handle handle = pool->freed.count ? pool->freed.items[--pool->freed.count] : &pool->places[pool->count++];
    *handle = ref;
    return handle;
}

static bool pool_holds(const HandlePool *pool, const Ref *handle) {
    const Ref *places = LOAD_ACQUIRE(&pool->places);
    return places && (uintptr_t)handle - (uintptr_t)places < POOL_CAPACITY * sizeof(Ref);
}

Handle global_handle_new(Ref ref) { return pool_take(&strong_pool, ref); }
Handle weak_handle_new(Ref ref) { return pool_take(&weak_pool, ref); }
bool handle_is_global(const Ref *handle) { return pool_holds(&strong_pool, handle); }
bool handle_is_weak(const Ref *handle) { return pool_holds(&weak_pool, handle); }

void global_handle_free(Handle handle) {
    HandlePool *pool = handle_is_weak(handle) ? &weak_pool : &strong_pool;
    CHECK(pool_holds(pool, handle));
    LOCK_SCOPE(&lock);
    *handle = 0;
    VECTOR_PUSH(&arena, &pool->freed, handle);
}

void global_handles_visit(bool weak, RefVisitor visit, void *context) {
    HandlePool *pool = weak ? &weak_pool : &strong_pool;
    LOCK_SCOPE(&lock);
    for (uint32_t i = 0; i < pool->count; i++) visit(&pool->places[i], context);
}
