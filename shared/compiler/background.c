#include "compiler/background.h"

#include "base/lock.h"
#include "base/vector.h"
#include "compiler/compile.h"
#include "method_area/loader.h"

typedef struct Request {
    Method *method;
    int32_t entry_bci;
    uint32_t times_asked;
    Handle loader;  // Keeps the method from being unloaded, or NULL if it cannot be.
} Request;

static Lock lock = LOCK_INITIALIZER;
static pthread_cond_t work_arrived = PTHREAD_COND_INITIALIZER;
static VECTOR(Request) queue;  // Oldest first.
static Arena queue_arena;
static bool started;

static Request take_most_wanted(void) {
    LOCK_SCOPE(&lock);
    while (!queue.count) pthread_cond_wait(&work_arrived, &lock);
    Request *best = queue.items;
    VECTOR_EACH (request, &queue) {
        if (request->times_asked > best->times_asked) best = request;
    }
    Request taken = *best;
    for (queue.count--; best < queue.items + queue.count; best++) best[0] = best[1];
    return taken;
}

static void serve_requests(Thread *t, UNUSED void *context) {
    for (;;) {
        thread_enter_safe(t);
        Request request = take_most_wanted();
        thread_leave_safe(t);
        compile_for_job(t, request.method, request.entry_bci);
        if (request.loader) global_handle_free(request.loader);
    }
}

static void enqueue(Method *method, int32_t entry_bci) {
    LOCK_SCOPE(&lock);
    VECTOR_EACH (request, &queue) {
        if (request->method != method || request->entry_bci != entry_bci) continue;
        request->times_asked++;
        return;
    }
    const Loader *loader = method->holder->loader;
    Handle kept = loader->kind == LOADER_CUSTOM ? global_handle_new(*loader->object) : NULL;
    VECTOR_PUSH(&queue_arena, &queue, (Request){method, entry_bci, 1, kept});
    pthread_cond_signal(&work_arrived);
}

void background_request(Method *method, int32_t entry_bci) {
    enqueue(method, entry_bci);
    if (__atomic_test_and_set(&started, __ATOMIC_RELAXED)) return;
    // If the system has no thread to spare, the next request tries again.
    if (!thread_start_internal("compiler", serve_requests, NULL)) __atomic_clear(&started, __ATOMIC_RELAXED);
}
