// Running the collector: stopping the threads for it, and passing on the references that it leaves pending.
#include "runtime/collect.h"

#include "base/futex.h"
#include "base/options.h"
#include "heap/collector.h"
#include "method_area/loader.h"
#include "runtime/allocate.h"
#include "runtime/blocking.h"
#include "runtime/exception.h"
#include "runtime/java_thread.h"
#include "runtime/monitor.h"
#include "runtime/safepoint.h"

static Thread *reference_handler, *collector_thread;
static bool has_collector_thread;

static bool has_pending(Thread *t UNUSED, void *context UNUSED) { return *heap_pending_references(); }

void references_await_pending(Thread *t) {
    reference_handler = t;
    thread_block(t, has_pending, NULL, NO_DEADLINE);
}

static void before_collecting(void) {
    for (Thread *thread = threads_first(); thread; thread = thread->next) tlab_retire(&thread->tlab);
    monitors_deflate();
    safepoint_name("Collect");
}

static void collect(Thread *t, Collection collection);

static bool has_chores(Thread *t UNUSED, void *context UNUSED) { return heap_has_background_work(); }

static void run_collector_thread(Thread *t, void *context UNUSED) {
    collector_thread = t;
    for (;;) {
        Chore chore = heap_work_in_background();
        if (chore.collection) {
            collect(t, chore.collection);
        } else if (chore.memory.length) {
            thread_enter_safe(t);
            heap_prepare_memory(chore.memory);
            thread_leave_safe(t);
        } else if (chore.rest_until) {
            thread_block(t, has_chores, NULL, chore.rest_until);
        } else {
            CHECK(thread_poll(t));
        }
    }
}

// A job that never collects has no such thread. One that cannot have it does its work in pauses.
static void alert_collector_thread(void) {
    if (!has_collector_thread && !options.building_layer)
        has_collector_thread = thread_start_internal("Collector", run_collector_thread, NULL);
    if (collector_thread && heap_has_background_work()) thread_wake(collector_thread);
}

static void after_collecting(Thread *t) {
    alert_collector_thread();
    if (!has_pending(t, NULL)) return;
    java_threads_wake_services(t);
    if (reference_handler) thread_wake(reference_handler);
}

static void collect_at_safepoint(Thread *t, void *collection) {
    before_collecting();
    heap_collect(*(Collection *)collection);
    after_collecting(t);
}

static void collect(Thread *t, Collection collection) {
    if (!t->critical_depth) safepoint_run(t, collect_at_safepoint, &collection);
}

static bool is_cycle_marked(Thread *t UNUSED, void *cycle) { return heap_has_marked_cycle(*(uint32_t *)cycle); }

void collect_fully(Thread *t) {
    collect(t, COLLECT_EXPLICITLY);
    if (t->critical_depth) return;
    for (uint32_t cycle = heap_awaited_cycle();
         !thread_block(t, is_cycle_marked, &cycle, deadline_after(1, NANOS_PER_MILLI));) {
        if (!has_collector_thread) collect(t, COLLECT_FULL);
    }
}

void collect_if_metadata_has_grown(Thread *t) {
    if (heap_is_metadata_due() && !options.building_layer) collect(t, COLLECT_FOR_METADATA);
}

void collect_everything(Thread *t) { collect(t, COLLECT_EVERYTHING); }

void collect_into_pinned_space(Thread *t) {
    for (Loader *loader = loaders_first(); loader; loader = loader->next) {
        for (Class *klass = loader->defined; klass; klass = klass->next_in_loader) {
            if (klass->mirror && class_mirror(klass)) object_identity_hash(t, class_mirror(klass));
        }
    }
    collect(t, COLLECT_AND_PIN);
}

typedef struct Request {
    size_t size;
    void *memory;
} Request;

// Allocates before the others go on, or they might take all that was freed.
static void allocate_at_safepoint(Thread *t, void *context) {
    Request *request = context;
    before_collecting();
    request->memory = heap_collect_and_allocate(request->size);
    after_collecting(t);
}

static void *collect_and_allocate(Thread *t, Tlab *tlab, size_t size) {
    WORLD_SCOPE(t);
    Request request = {size, heap_allocate(tlab, size)};  // Another thread may have collected meanwhile.
    if (!request.memory) safepoint_run(t, allocate_at_safepoint, &request);
    return request.memory;
}

static bool is_stress_due(void) {
    static uint32_t allocations;
    return __atomic_add_fetch(&allocations, 1, __ATOMIC_RELAXED) % options.stress_gc == 0;
}

void *allocate_if_possible(Thread *t, size_t size) {
    // In stress mode threads get no buffer, so that every tier comes here for every object.
    Tlab *tlab = options.stress_gc ? NULL : &t->tlab;
    if (options.stress_gc && is_stress_due()) collect(t, COLLECT_YOUNG);

    void *memory = heap_allocate(tlab, size);
    if (!memory) memory = t->critical_depth ? heap_allocate_tenured(size) : collect_and_allocate(t, tlab, size);
    return memory;
}

void *allocate_slowly(Thread *t, size_t size) {
    void *memory = allocate_if_possible(t, size);
    if (!memory) throw_out_of_memory(t, "Java heap space");
    return memory;
}
