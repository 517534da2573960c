// Threads, their handles, and safepoints.
//
// A thread is either running (Java code or the VM's: it may touch the heap, and polls often) or safe (native code or
// blocked: it touches no object, and the collector does not wait for it). A function that takes a Thread is called
// by that thread in the running state. "May collect" in a contract also means "may block and may run Java code".
#pragma once

#include "heap/heap.h"
#include "runtime/value.h"

typedef struct FrameRecord FrameRecord;

// How often and how long a thread has been held up in one way.
typedef struct Delays {
    int64_t count, nanos;
} Delays;

typedef struct Thread {
    const void *jni_functions;  // First, so that a JNIEnv * is a Thread *.

    // A method entry or loop that finds the stack pointer below this calls thread_poll. It is `stack_end`, or
    // UINTPTR_MAX while another thread wants this one's attention: one comparison serves both.
    uintptr_t stack_limit;
    Tlab tlab;
    FrameRecord *top_frame;  // See runtime/frame.h.
    Ref exception;           // The pending exception, or 0.
    Ref object;              // Its java.lang.Thread, or 0.
    uint32_t thin_lock;      // The status word of an object of age 0 that this thread has locked once.
    uint32_t state;
    Ref reentered;  // An object that it has locked `reentries` times more than the object shows, or 0.
    uint64_t reentries;

    uintptr_t stack_end;  // Below this, StackOverflowError; a reserve for the VM and native code lies beyond.
    Ref *handle_top, *handle_base, *handle_limit;

    void *jni;  // The jni floor's state for this thread, or NULL.
    struct Thread *next;

    uintptr_t stack_start;    // Its highest address.
    uint32_t critical_depth;  // Open JNI critical sections.
    bool reserve_borrowed;

    // Set by other threads. A Thread is reused but never freed, so one that is a moment late does no harm.
    bool suspended;
    bool sample_wanted;  // Its next poll is to tell the compiler where it is.
    bool permit;         // For LockSupport.park.
    bool sleeping;       // On `wakeups`; see runtime/blocking.h.
    uint32_t wakeups;
    Ref injected_exception;  // From Thread.stop, until the next poll throws it.

    uint32_t hash_state;
    bool keeps_vm_alive;  // Its java.lang.Thread is alive and no daemon.
    bool dormant;         // A service thread that has no pthread yet.

    // For java.lang.management.
    Handle awaited;  // Holds the object whose monitor it waits in or for; NULL if there is none.
    Delays blocked, waited;
    int64_t status_since;  // By monotonic_nanos; 0 unless delays were timed then.
    int cpu_clock;         // A clockid_t, or 0 while it has no pthread.

    bool access_faulted;  // Compiled code has skipped an access to a mapped file, and the next poll says so.

    struct Thread **link;  // What points to it in the list of attached threads.
} Thread;

// The calling thread, or NULL if it is not attached.
extern _Thread_local Thread *current_thread;

// Makes the calling pthread, which is not attached, a running Thread without a java.lang.Thread (for which see
// runtime/java_thread.h). Returns NULL if there are too many threads. It may use as much stack as -Xss allows and the
// pthread has. The process's first thread will do: its stack grows on demand, up to RLIMIT_STACK.
MUST_CHECK Thread *thread_attach(void);

// Gives up `t`, which has no Java frames.
void thread_detach(Thread *t);

// The size of a pthread's stack for a Java thread that asks for `java_bytes` (0 for -Xss), the reserve included.
size_t thread_stack_bytes(size_t java_bytes);

// Lets the thread run Java code on part of its stack's reserve, to make a StackOverflowError. Returns false if it is
// doing so already: then nothing is to be given back, and the caller needs an error that was made beforehand.
MUST_CHECK bool thread_borrow_stack(Thread *t);
void thread_return_stack(Thread *t);

// Stops at a safepoint if one is wanted, and delivers an exception from Thread.stop; throws StackOverflowError if the
// stack is past its end. Returns false with an exception pending. May collect.
MUST_CHECK bool thread_poll_slow(Thread *t);
MUST_CHECK static inline bool thread_poll(Thread *t) {
    return LIKELY((uintptr_t)__builtin_frame_address(0) >= __atomic_load_n(&t->stack_limit, __ATOMIC_RELAXED)) ||
           thread_poll_slow(t);
}

// From running to safe, and back. Coming back waits for the end of a safepoint, so it may collect.
void thread_enter_safe(Thread *t);
void thread_leave_safe(Thread *t);

// Between these two, which nest, no object moves, even while the thread is in native code: safepoints wait for it.
// Both are called in the running state and never collect.
static inline void thread_enter_critical(Thread *t) { t->critical_depth++; }
static inline void thread_leave_critical(Thread *t) { t->critical_depth -= t->critical_depth != 0; }

// Stops all other threads, runs `operation`, and lets them go on. May collect before `operation` starts; a call from
// inside an operation just runs it.
void safepoint_run(Thread *t, void (*operation)(Thread *t, void *context), void *context);

// All attached threads, linked by `next`. Inside a safepoint operation only.
Thread *threads_first(void);

// Runs `body` on a new pthread that is attached, running, has no java.lang.Thread and never keeps the VM alive.
// Returns false if the system refuses.
MUST_CHECK bool thread_start_internal(const char *name, void (*body)(Thread *t, void *context), void *context);

// A root until the enclosing HANDLE_SCOPE ends. A JNI local reference is one of these. Never collects.
static inline Handle handle_new(Thread *t, Ref ref) {
    if (UNLIKELY(t->handle_top == t->handle_limit)) fatal("too many local references");
    *t->handle_top = ref;
    return t->handle_top++;
}

typedef struct HandleScope {
    Thread *thread;
    Ref *top;
} HandleScope;

static inline void handle_scope_end(HandleScope *scope) { scope->thread->handle_top = scope->top; }
#define HANDLE_SCOPE(t)                                                                                                \
    HandleScope handle_scope __attribute__((cleanup(handle_scope_end), unused)) = {t, (t)->handle_top}

// A root that lasts until it is freed; a weak one is cleared when its object dies. Any thread; never collects.
Handle global_handle_new(Ref ref);
Handle weak_handle_new(Ref ref);
void global_handle_free(Handle handle);  // Either kind.
bool handle_is_global(const Ref *handle);
bool handle_is_weak(const Ref *handle);

// For the collector's roots: visits every handle of one kind.
void global_handles_visit(bool weak, RefVisitor visit, void *context);
