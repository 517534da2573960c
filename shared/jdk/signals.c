#include "jdk/signals.h"

#include "base/futex.h"
#include "base/options.h"
#include "compiler/compiler.h"
#include "jdk/boot.h"
#include "jdk/upcalls.h"
#include "jni/jni_support.h"
#include "runtime/bus_errors.h"
#include "runtime/call.h"
#include "runtime/exception.h"
#include "runtime/java_thread.h"
#include "runtime/known.h"
#include <errno.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

// What jdk.internal.misc.Signal passes and expects in place of a handler's address.
#define HANDLER_REFUSED ((void *)-1)
#define HANDLER_IGNORE ((void *)1)
#define HANDLER_IN_JAVA ((void *)2)

enum { COUNTERS_SLACK_NANOS = 20 * NANOS_PER_MILLI };

static bool is_served, is_booted;
static sem_t arrivals;
static uint32_t pending[NSIG];

static void note_signal(int number) {
    int saved = errno;
    __atomic_fetch_add(&pending[number], 1, __ATOMIC_RELAXED);
    sem_post(&arrivals);
    errno = saved;
}

// A handler, unlike SIG_IGN, is not inherited by child processes.
static void drop_signal(int number UNUSED) {}

static void *install(int number, void *handler) {
    struct sigaction action = {.sa_handler = (sighandler_t)handler, .sa_flags = SA_RESTART}, previous;
    return sigaction(number, &action, &previous) == 0 ? (void *)previous.sa_handler : HANDLER_REFUSED;
}

void signals_start(void) {
    is_served = true;
    sem_init(&arrivals, 0, 0);
    install(SIGPIPE, drop_signal);
    install(SIGXFSZ, drop_signal);
    bus_errors_catch();
}

void signals_allow_thread_dumps(void) {
    STORE_RELEASE(&is_booted, true);
    if (!options.reduce_signals) install(SIGQUIT, note_signal);
}

// False if `end`, by monotonic_nanos, comes first.
static bool await_arrival(int64_t end) {
    struct timespec deadline = {end / NANOS_PER_SECOND, end % NANOS_PER_SECOND};
    while (sem_clockwait(&arrivals, CLOCK_MONOTONIC, &deadline) != 0) {
        if (errno == ETIMEDOUT) return false;
        CHECK(errno == EINTR);
    }
    return true;
}

static int64_t next_sample, next_counters;

static int64_t after(int64_t nanos) { return nanos ? deadline_after(nanos, 1) : NO_DEADLINE; }

// This thread has nothing else to do, so it keeps the time of the sampler and the counters too: a short job needs no
// thread for that. One that is nearly due is taken along, so that an idle job wakes once for both.
static void wait_for_signal(void) {
    while (!await_arrival(MIN(next_sample, next_counters))) {
        bool counters_are_due = next_counters <= deadline_after(COUNTERS_SLACK_NANOS, 1);
        if (next_sample <= monotonic_nanos()) next_sample = after(compiler_ask_for_samples());
        if (counters_are_due)
            next_counters = after(LOAD_ACQUIRE(&is_booted) ? diagnostics_update_counters() : FIRST_COUNTERS_NANOS);
    }
}

static int take_signal(void) {
    int number = 1;
    while (!__atomic_load_n(&pending[number], __ATOMIC_RELAXED)) number = number % (NSIG - 1) + 1;
    __atomic_fetch_sub(&pending[number], 1, __ATOMIC_RELAXED);
    return number;
}

static void dispatch(Thread *t, int number) {
    if (t->object || java_thread_attach(t, vm_system_group(), "Signal Dispatcher", true))
        call_static(t, KNOWN_METHOD("jdk/internal/misc/Signal", "dispatch", "(I)V"), number);
    if (exception_take(t)) fprintf(stderr, "Carafe warning: the handler of SIG%s failed\n", sigabbrev_np(number));
}

void signals_serve(void) {
    next_sample = after(FIRST_SAMPLE_NANOS);
    next_counters = after(FIRST_COUNTERS_NANOS);
    wait_for_signal();
    Thread *t = thread_attach();
    if (!t) fatal("too many threads to handle a signal");
    for (;;) {
        int number = take_signal();
        if (number == SIGQUIT) {
            diagnostics_answer_quit(t);
        } else {
            dispatch(t, number);
        }
        thread_enter_safe(t);
        wait_for_signal();
        thread_leave_safe(t);
    }
}

static bool is_shutdown_signal(int number) { return number == SIGHUP || number == SIGINT || number == SIGTERM; }

static bool is_ignored(int number) {
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

JVM_EXPORT jint JVM_FindSignal(const char *name) {
    if (strcmp(name, "IO") == 0) return SIGIO;
    for (int number = 1; number < NSIG; number++) {
        const char *known = sigabbrev_np(number);
        if (known && strcmp(known, name) == 0) return number;
    }
    return -1;
}

JVM_EXPORT void *JVM_RegisterSignal(jint number, void *handler) {
    if (number == SIGFPE || number == SIGILL || number == SIGSEGV || number == SIGQUIT) return HANDLER_REFUSED;
    if (is_shutdown_signal(number)) {
        if (options.reduce_signals) return HANDLER_REFUSED;
        if (is_ignored(number)) return HANDLER_IGNORE;  // As under nohup.
    }
    if (!is_served) return SIG_DFL;
    void *previous = install(number, handler == HANDLER_IN_JAVA ? (void *)note_signal : handler);
    return previous == (void *)note_signal ? HANDLER_IN_JAVA : previous;
}

JVM_EXPORT jboolean JVM_RaiseSignal(jint number) {
    if (is_shutdown_signal(number) && (options.reduce_signals || is_ignored(number))) return false;
    return raise(number) == 0;
}
