#include "heap/workers.h"

#include "base/futex.h"
#include "base/lock.h"
#include "base/machine.h"
#include "heap/sizes.h"
#include <string.h>

// Waking a thread takes some tens of microseconds, and the next task or share usually comes sooner.
enum { SPINS_BEFORE_SLEEP = 2000 };

static Lock lock = LOCK_INITIALIZER;
static uint32_t changes;  // Of anything below: all waiting is done on this.
static uint32_t sleepers;

static void (*open_task)(uint32_t worker);  // NULL while no helper may begin.
static uint32_t task_number, helpers_inside, helpers_joined;

static uint32_t busy_workers;
static WorkStack given;  // Still in the giver's stack, which has moved its base above it.
bool workers_are_hungry;

static void announce(void) {
    STORE_RELEASE(&changes, changes + 1);
    if (sleepers) futex_wake_all(&changes);
}

// With the lock, which it lets go of meanwhile.
static void await_change(void) {
    uint32_t seen = changes;
    pthread_mutex_unlock(&lock);
    for (int spins = 0; spins < SPINS_BEFORE_SLEEP && LOAD_ACQUIRE(&changes) == seen; spins++) machine_relax();
    pthread_mutex_lock(&lock);
    if (changes != seen) return;
    sleepers++;
    pthread_mutex_unlock(&lock);
    futex_wait(&changes, seen, NO_DEADLINE);
    pthread_mutex_lock(&lock);
    sleepers--;
}

static void *run_helper(void *unused UNUSED) {
    pthread_setname_np(pthread_self(), "GC helper");
    pthread_mutex_lock(&lock);
    for (uint32_t last_task = 0;;) {
        while (!open_task || last_task == task_number) await_change();
        void (*task)(uint32_t) = open_task;
        uint32_t worker = ++helpers_joined;
        last_task = task_number;
        helpers_inside++;
        pthread_mutex_unlock(&lock);
        task(worker);
        pthread_mutex_lock(&lock);
        if (!--helpers_inside && !open_task) announce();
    }
    return NULL;
}

// If the system refuses some, the pauses are just longer.
static void start_helpers(void) {
    for (uint32_t i = 1, count = sizes_worker_count(); i < count; i++) {
        pthread_t helper;
        if (pthread_create(&helper, NULL, run_helper, NULL) == 0) pthread_detach(helper);
    }
}

static void open_to_helpers(void (*task)(uint32_t worker)) {
    if (!task_number) start_helpers();
    LOCK_SCOPE(&lock);
    open_task = task;
    task_number++;
    helpers_joined = 0;
    announce();
}

void workers_run(void (*task)(uint32_t worker), bool parallel) {
    busy_workers = 1;
    workers_are_hungry = false;
    if (parallel) open_to_helpers(task);
    task(0);
    LOCK_SCOPE(&lock);
    open_task = NULL;
    while (helpers_inside) await_change();
}

void workers_join(uint32_t worker) {
    LOCK_SCOPE(&lock);
    busy_workers += worker != 0;
}

void workers_share(WorkStack *stack) {
    LOCK_SCOPE(&lock);
    __atomic_store_n(&workers_are_hungry, false, __ATOMIC_RELAXED);
    if (given.base != given.top) return;
    given = (WorkStack){stack->base, stack->base + (stack->top - stack->base) / 2};
    stack->base = given.top;
    announce();
}

bool workers_take(WorkStack *stack) {
    LOCK_SCOPE(&lock);
    if (!--busy_workers) announce();
    while (given.base == given.top) {
        if (!busy_workers) return false;
        __atomic_store_n(&workers_are_hungry, true, __ATOMIC_RELAXED);
        await_change();
    }
    size_t count = (size_t)(given.top - given.base);
    memcpy(stack->top, given.base, count * sizeof(Ref));
    stack->top += count;
    given.top = given.base;
    busy_workers++;
    return true;
}
