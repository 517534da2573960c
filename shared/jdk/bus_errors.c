#include "jdk/bus_errors.h"

#include "compiler/compiler.h"
#include "runtime/exception.h"
#include "runtime/safepoint.h"
#include <setjmp.h>
#include <signal.h>

static _Thread_local sigjmp_buf *recovery;

// Skipping an access to a layer whose file has been cut short would corrupt the VM.
static bool is_in_layer(const void *address) {
    uintptr_t offset = (uintptr_t)address - HEAP_BASE;
    return address_is_layered(address) || (offset < (uint64_t)UINT32_MAX << 3 && heap_is_pinned((Ref)(offset >> 3)));
}

static void handle_bus_error(int number, siginfo_t *info, void *context) {
    if (info->si_code == BUS_ADRERR && !is_in_layer(info->si_addr)) {
        if (recovery) siglongjmp(*recovery, 1);
        if (compiler_skip_access(context)) {
            current_thread->access_faulted = true;
            thread_request_poll(current_thread);
            return;
        }
    }
    signal(number, SIG_DFL);
    raise(number);
}

// The signal is not blocked in its handler, so that jumping out needs no system call to set up.
void bus_errors_catch(void) {
    sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = handle_bus_error, .sa_flags = SA_SIGINFO | SA_NODEFER}, NULL);
}

Value bus_errors_guard(Thread *t, Slot *arguments, Value (*access)(Thread *t, Slot *arguments)) {
    sigjmp_buf here;
    if (sigsetjmp(here, false)) {
        recovery = NULL;
        exception_throw(t, "java/lang/InternalError", "a fault occurred in an unsafe memory access operation");
        return NO_VALUE;
    }
    recovery = &here;
    Value result = access(t, arguments);
    recovery = NULL;
    return result;
}
