// Threads as the system sees them: their records, stacks and pthreads.
#include "base/machine.h"
#include "base/options.h"
#include "runtime/safepoint.h"
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#define MIN_JAVA_STACK (128 * KIB)
#define MAX_JAVA_STACK GIB
#define HANDLE_BYTES (16 * MIB)

// Interpreted frames are C frames, and larger than HotSpot's: programs must recurse at least as deep as they do there.
#ifdef __SANITIZE_ADDRESS__
enum { STACK_FACTOR = 12, STACK_RESERVE = 2 << 20 };
#else
enum { STACK_FACTOR = 4, STACK_RESERVE = 512 << 10 };
#endif

enum {
    BORROWED_BYTES = STACK_RESERVE / 4,
    LOCK_ID_SHIFT = STATUS_PAYLOAD_SHIFT + STATUS_REENTRY_BITS,
    MAX_THREADS = (1 << (32 - LOCK_ID_SHIFT)) - 1,
    NATIVE_NAME_BYTES = 16,
};

_Thread_local Thread *current_thread;

// Under the world lock.
static Thread *attached, *retired;
static uint32_t thread_count;

Thread *threads_first(void) { return attached; }

// A retired Thread keeps its lock id, its room for handles and its place in the sequence of hashes.
Thread *thread_new(void) {
    Thread *thread = retired;
    if (thread) {
        retired = thread->next;
    } else {
        if (thread_count == MAX_THREADS) return NULL;
        thread = checked_allocation(calloc(1, sizeof(Thread)));
        thread->thin_lock = ++thread_count << LOCK_ID_SHIFT | STATUS_THIN;
    }
    *thread = (Thread){
        .thin_lock = thread->thin_lock,
        .handle_base = thread->handle_base,
        .handle_top = thread->handle_base,
        .hash_state = thread->hash_state,
        .next = attached,
        .link = &attached,
    };
    if (attached) attached->link = &thread->next;
    return attached = thread;
}

void thread_delete(Thread *thread) {
    *thread->link = thread->next;
    if (thread->next) thread->next->link = thread->link;
    thread->next = retired;
    retired = thread;
}

size_t thread_stack_bytes(size_t java_bytes) {
    if (!java_bytes) java_bytes = options.stack_size ? options.stack_size : DEFAULT_JAVA_STACK;
    java_bytes = MIN(MAX(java_bytes, MIN_JAVA_STACK), MAX_JAVA_STACK);
    return align_up(java_bytes * STACK_FACTOR + STACK_RESERVE, PAGE_BYTES);
}

// The calling pthread becomes `thread`, and may use `stack_bytes` below this frame.
static void thread_become(Thread *thread, size_t stack_bytes) {
    current_thread = thread;
    pthread_getcpuclockid(pthread_self(), &thread->cpu_clock);
    thread_leave_safe(thread);
    if (!thread->handle_base) thread->handle_top = thread->handle_base = machine_reserve(HANDLE_BYTES);
    thread->handle_limit = thread->handle_base + HANDLE_BYTES / sizeof(Ref);
    thread->stack_start = (uintptr_t)__builtin_frame_address(0);
    thread->stack_end = thread->stack_start - stack_bytes + MIN(STACK_RESERVE, stack_bytes / 4 * 3);
    thread_request_poll(thread);
}

extern void *__libc_stack_end;  // NOLINT: glibc's name for where the first thread's stack starts.

// For the first thread, pthread_getattr_np would read /proc. Arguments may take a quarter of that stack.
static size_t stack_bytes_left(void) {
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    struct rlimit limit;
    if ((uintptr_t)__libc_stack_end - here < MIB && getrlimit(RLIMIT_STACK, &limit) == 0) return limit.rlim_cur / 4 * 3;

    pthread_attr_t attributes;
    void *lowest = NULL;
    size_t size = 0;
    CHECK(pthread_getattr_np(pthread_self(), &attributes) == 0);
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
    return here - (uintptr_t)lowest;
}

Thread *thread_attach(void) {
    world_lock(NULL);
    Thread *t = thread_new();
    world_unlock();
    size_t left = stack_bytes_left();
    if (t) thread_become(t, MIN(left, thread_stack_bytes(0)));
    return t;
}

void thread_detach(Thread *t) {
    WORLD_SCOPE(t);
    thread_delete(t);
    current_thread = NULL;
}

bool thread_borrow_stack(Thread *t) {
    if (t->reserve_borrowed) return false;
    t->reserve_borrowed = true;
    t->stack_end -= BORROWED_BYTES;
    thread_request_poll(t);
    return true;
}

void thread_return_stack(Thread *t) {
    t->reserve_borrowed = false;
    t->stack_end += BORROWED_BYTES;
    thread_request_poll(t);
}

typedef struct Launch {
    Thread *thread;
    size_t stack_bytes;
    void (*body)(Thread *t, void *context);
    void *context;
    char name[NATIVE_NAME_BYTES];
} Launch;

void thread_set_native_name(const char *name) {
    char cut[NATIVE_NAME_BYTES];
    snprintf(cut, sizeof(cut), "%.*s", NATIVE_NAME_BYTES - 1, name);
    pthread_setname_np(pthread_self(), cut);
}

static void *run_launch(void *argument) {
    Launch launch = *(Launch *)argument;
    free(argument);
    thread_set_native_name(launch.name);
    thread_become(launch.thread, launch.stack_bytes);
    launch.body(launch.thread, launch.context);
    thread_detach(launch.thread);
    return NULL;
}

bool thread_launch(Thread *thread, const char *name, size_t java_stack_bytes, void (*body)(Thread *t, void *context),
                   void *context) {
    Launch *launch = checked_allocation(malloc(sizeof(Launch)));
    *launch = (Launch){thread, thread_stack_bytes(java_stack_bytes), body, context, ""};
    snprintf(launch->name, sizeof(launch->name), "%.*s", NATIVE_NAME_BYTES - 1, name);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, launch->stack_bytes);
    pthread_t pthread = 0;
    bool started = pthread_create(&pthread, &attributes, run_launch, launch) == 0;
    pthread_attr_destroy(&attributes);
    if (!started) free(launch);
    return started;
}

bool thread_start_internal(const char *name, void (*body)(Thread *t, void *context), void *context) {
    WORLD_SCOPE(current_thread);
    Thread *thread = thread_new();
    if (!thread) return false;

    // The VM's own code recurses as it needs to, whatever -Xss says.
    if (thread_launch(thread, name, MAX(options.stack_size, 2 * DEFAULT_JAVA_STACK), body, context)) return true;
    thread_delete(thread);
    return false;
}
