#include "runtime/bus_errors.h"

#include "runtime/safepoint.h"
#include "runtime/upcalls.h"
#include <setjmp.h>
#include <signal.h>

static _Thread_local sigjmp_buf *recovery;
static struct sigaction earlier;

// Skipping an access to a layer whose file has been cut short would corrupt the VM.
static bool is_in_layer(const void *address) {
    uintptr_t offset = (uintptr_t)address - HEAP_BASE;
    return address_is_layered(address) || (offset < (uint64_t)UINT32_MAX << 3 && heap_is_pinned((Ref)(offset >> 3)));
}

void bus_errors_defer(void) {
    current_thread->access_faulted = true;
    thread_request_poll(current_thread);
}

static void handle_bus_error(int number, siginfo_t *info, void *context) {
    if (info->si_code == BUS_ADRERR && !is_in_layer(info->si_addr)) {
        if (recovery) siglongjmp(*recovery, 1);
        if (compiler_skip_access(context)) {
            bus_errors_defer();
            return;
        }
    }
    if (earlier.sa_flags & SA_SIGINFO) earlier.sa_sigaction(number, info, context);
    signal(number, SIG_DFL);
    raise(number);
}

// The signal is not blocked in its handler, so that jumping out needs no system call to set up.
void bus_errors_catch(void) {
    sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = handle_bus_error, .sa_flags = SA_SIGINFO | SA_NODEFER},
              &earlier);
}

bool bus_errors_try(void (*access)(void *context), void *context) {
    sigjmp_buf here;
    if (sigsetjmp(here, false)) {
        recovery = NULL;
        return false;
    }
    recovery = &here;
    access(context);
    recovery = NULL;
    return true;
}
