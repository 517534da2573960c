#include "jdk/boot.h"

#include "base/log.h"
#include "base/options.h"
#include "compiler/compiler.h"
#include "jdk/boot_heap.h"
#include "jdk/unsafe.h"
#include "jni/jni_support.h"
#include "jni/start.h"
#include "layer/layer.h"
#include "runtime/backtrace.h"
#include "runtime/call.h"
#include "runtime/exception.h"
#include "runtime/java_string.h"
#include "runtime/java_thread.h"
#include "runtime/known.h"
#include "runtime/loading.h"
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define THREAD_GROUP "java/lang/ThreadGroup"

void (*vm_before_exit)(Thread *t);
void (*vm_remove_files)(void);

static Handle system_group, main_group;

int64_t vm_start_nanos;

Thread *vm_create(void) {
    vm_start_nanos = monotonic_nanos();
    if (!heap_create(layer_heap_bytes())) {
        puts("Error occurred during initialization of VM\nCould not reserve enough space for object heap");
        vm_halt(NULL, 1);
    }
    layer_map_heap();
    loading_start();
    compiler_start();
    Thread *t = thread_attach();
    CHECK(t);
    jni_start();
    return t;
}

Ref vm_system_group(void) { return *system_group; }

static bool initialize(Thread *t, const char *class_name) { return class_initialize(t, known_class(class_name)); }

// The classes whose instances the VM makes without asking, and what their initializers rely on.
static bool start_core_classes(Thread *t) {
    return initialize(t, "java/lang/String") && initialize(t, "java/lang/System") && initialize(t, "java/lang/Class") &&
           unsafe_set_constants(t);
}

static bool start_main_thread(Thread *t) {
    system_group = global_handle_new(call_new(t, KNOWN_METHOD(THREAD_GROUP, "<init>", "()V")));
    Ref name = *system_group ? string_new(t, "main") : 0;
    if (!name) return false;
    Method *constructor =
        KNOWN_METHOD(THREAD_GROUP, "<init>", "(Ljava/lang/Void;L" THREAD_GROUP ";Ljava/lang/String;)V");
    main_group = global_handle_new(call_new(t, constructor, (Ref)0, *system_group, name));
    return *main_group && java_thread_attach(t, *main_group, "main", false);
}

// Reflection hands its secrets to the rest of the library as Method is initialized, and Reference starts the thread
// that handles references.
static bool start_library_services(Thread *t) {
    return initialize(t, "java/lang/Module") && initialize(t, "java/lang/reflect/Method") &&
           initialize(t, "java/lang/ref/Reference") && initialize(t, "java/lang/ref/Finalizer") && exceptions_start(t);
}

// Properties, the standard streams and signal handlers.
static bool start_system(Thread *t) {
    call_static(t, KNOWN_METHOD("java/lang/System", "initPhase1", "()V"));
    return !t->exception && boot_heap_set_locale(t);
}

// Prints its own failures, on standard output; with a stack trace under -Xlog:init=debug.
static bool start_modules(Thread *t) {
    if (boot_heap_has_modules()) return boot_heap_resume_modules(t);
    Method *start = KNOWN_METHOD("java/lang/System", "initPhase2", "(ZZ)I");
    return call_static(t, start, false, log_is_enabled("init", LOG_DEBUG)).i == 0 && !t->exception;
}

// The security manager and the system class loader.
static bool start_class_loader(Thread *t) {
    call_static(t, KNOWN_METHOD("java/lang/System", "initPhase3", "()V"));
    return !t->exception;
}

static void report_failure(Thread *t) {
    puts("Error occurred during initialization of VM");
    throwable_print(stdout, exception_take(t));
}

bool vm_boot(Thread *t) {
    boot_heap_set_salt();
    bool started = start_core_classes(t) && start_main_thread(t) && start_library_services(t) && start_system(t) &&
                   start_modules(t) && start_class_loader(t);
    if (t->exception) report_failure(t);
    return started;
}

// Hooks are registered through the class Shutdown, so there are none unless that has been initialized.
static void run_shutdown_hooks(Thread *t) {
    Class *shutdown = class_find_loaded(loader_builtin(LOADER_BOOT), SYMBOL("java/lang/Shutdown"));
    if (!shutdown || class_state(shutdown) < CLASS_INITIALIZING) return;
    if (java_thread_attach(t, *main_group, "DestroyJavaVM", false))
        call_static(t, KNOWN_METHOD("java/lang/Shutdown", "shutdown", "()V"));
    exception_take(t);
}

void vm_finish(Thread *t, int status) {
    java_thread_end(t);
    java_threads_await(t);
    run_shutdown_hooks(t);
    vm_halt(t, status);
}

// Runs what libraries have registered with atexit, and their destructors. The JDK's own need neither.
static _Noreturn void exit_through_handlers(Thread *t, int status) {
    thread_enter_safe(t);  // A handler may block, or call JNI.
    exit(status);
}

void vm_halt(Thread *t, int status) {
    void (*before_exit)(Thread *) = __atomic_exchange_n(&vm_before_exit, NULL, __ATOMIC_ACQ_REL);
    if (t && before_exit) before_exit(t);
    if (LOAD_ACQUIRE(&vm_remove_files)) vm_remove_files();
    if (t && jni_has_loaded_foreign_library()) exit_through_handlers(t, status);
    fcloseall();  // Unlike fflush, it does not wait for a thread that is blocked on a stream.
    _exit(status);
}

// The VM has nothing to do between the last hook and the halt.
JVM_EXPORT void JVM_BeforeHalt(void) {}

JVM_EXPORT void JVM_Halt(jint status) { vm_halt(vm_enter(current_thread), status); }
