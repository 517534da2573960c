// The compiler, as the VM and the builder see it.
#pragma once

#include "method_area/code.h"
#include "runtime/thread.h"

// Installs the stubs and the runtime table, and sets the interpreter's heat limit from `options`. Cheap: the
// background thread starts when a method first gets hot. Call before any Java code runs.
void compiler_start(void);

// Finds the shared code that a long job spends its time in, and has it compiled again for the job. Some thread that is
// not in the running state calls this once the job is FIRST_SAMPLE_NANOS old, and then again after as many nanoseconds
// as it returns, until that is 0.
enum { FIRST_SAMPLE_NANOS = 100 * 1000 * 1000 };
int64_t compiler_ask_for_samples(void);

// The optional instructions that compiled code may use on this machine, as bits. Shared code needs an equal value.
uint64_t compiler_cpu_features(void);

typedef enum CodeUse {
    // Private to this job. May fold whatever this process has resolved and initialized, and trap on paths never taken.
    CODE_FOR_JOB,

    // For an application's layer. Folds nothing that can differ between jobs, compiles every branch, and may assume
    // that the loaded classes are all that there are (with dependencies).
    CODE_FOR_APPLICATION,

    // For the JDK layer: the same, but expects that jobs bring subclasses of whatever is public.
    CODE_FOR_JDK,
} CodeUse;

// For the builder: resolves and links (but never initializes) all that `method` refers to and that needs no Java
// code, its strings and directly linkable call sites included, ignoring failures. The compiler itself resolves
// nothing, so the builder calls this for what it compiles and for what may be inlined there. May collect.
void compiler_prepare(Thread *t, Method *method);

// Compiles `method` on the calling thread and installs the code. Returns false, with nothing pending, if the compiler
// declines it. For shared code, the builder has pinned all objects and left each class in the state in which a job
// will find it. Then the rules are:
// - Whatever is in a class's `resolved` array or a linked call site is what every job would resolve it to, and loading
//   the classes involved has no effect that a program can see. The layer invalidates all its code if that ever fails.
// - A class that is not CLASS_INITIALIZED needs a guard on its state before new, getstatic, putstatic and invokestatic
//   (class_initialize), and one that is CLASS_CACHED before its mirror or an array of it is exposed (class_demand).
// - Static finals of an initialized class fold, if they are primitives or pinned.
MUST_CHECK bool compiler_compile(Thread *t, Method *method, CodeUse use);

// Takes all code for which `is_stale` holds out of use, in every thread's frames too. May collect.
void compiler_invalidate(Thread *t, bool (*is_stale)(const Code *code));

// Calls `visit` for each method that shared code took for final until a class of this process overrode it.
// For a running thread.
void compiler_visit_overridden(void (*visit)(Method *method, void *context), void *context);

// For the builder, after its last compilation: makes what finds code by address read-only.
void compiler_freeze(void);

// How long this process has spent on the compilations that succeeded.
int64_t compiler_nanos_spent(void);
