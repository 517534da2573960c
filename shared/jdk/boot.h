// Starting and ending the VM, for a job and for the builder.
#pragma once

#include "runtime/thread.h"

// Sets up the heap, the first classes, the stubs and JNI, attaches the calling thread and returns it, running.
// The caller has filled in `options` and reserved the address space. Runs no Java code.
Thread *vm_create(void);

// Runs the class library's start-up, through System.initPhase3. Returns false after printing why it failed.
MUST_CHECK bool vm_boot(Thread *t);

// When vm_create began, by monotonic_nanos.
extern int64_t vm_start_nanos;

// The ThreadGroup at the root of all others, once vm_boot has made it. Never collects.
Ref vm_system_group(void);

// Ends the main thread, reporting a pending exception; waits for the other threads that keep the VM alive; runs the
// shutdown hooks; and halts with `status`.
_Noreturn void vm_finish(Thread *t, int status);

// Ends the process as Runtime.halt does, after calling `vm_before_exit` if that is set.
_Noreturn void vm_halt(Thread *t, int status);
extern void (*vm_before_exit)(Thread *t);

// Called after that, if it is set, even by a thread that is not attached.
extern void (*vm_remove_files)(void);
