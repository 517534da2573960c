// Anything may be broken by now. So the report is written without malloc or stdio's streams, a fault in one of its
// steps ends only that step, and an alarm ends one that hangs.
#include "diagnostics/crash.h"

#include "base/options.h"
#include "diagnostics/native_names.h"
#include "layer/job.h"
#include "method_area/code.h"
#include "runtime/frame.h"
#include "wire/installation.h"
#include "wire/message.h"
#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_FRAMES = 100, LARGEST_FRAME = 256 << 10, LINE_LIMIT = 1024, REPORT_SECONDS = 10 };

typedef struct Crash {
    const siginfo_t *signal;
    uintptr_t pc;
    const uintptr_t *stack_pointer, *frame_pointer;
} Crash;

static char report_path[PATH_MAX];
static int report_file = -1;
static _Thread_local sigjmp_buf *step_exit;

static PRINTF_LIKE(1, 2) void print_line(const char *format, ...) {
    char line[LINE_LIMIT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line - 1, format, arguments);
    va_end(arguments);
    Bytes text = {(const uint8_t *)line, (size_t)(stpcpy(line + strlen(line), "\n") - line)};
    UNUSED bool shown = write_fully(STDERR_FILENO, text);
    if (!write_fully(report_file, text)) report_file = -1;
}

static void create_report_file(void) {
    char here[PATH_MAX / 2];
    const char *folders[] = {getcwd(here, sizeof here), getenv("TMPDIR"), "/tmp"};
    for (size_t i = 0; report_file < 0 && i < COUNT_OF(folders); i++) {
        if (!folders[i]) continue;
        snprintf(report_path, sizeof report_path, "%s/carafe_crash_%d.log", folders[i], getpid());
        report_file = open(report_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    }
}

static void print_cause(const Crash *crash) {
    const siginfo_t *signal = crash->signal;
    print_line("Carafe has crashed: SIG%s", sigabbrev_np(signal->si_signo));
    if (signal->si_code > 0) print_line("Faulting address: %#zx", (uintptr_t)signal->si_addr);
    print_line("Build %s, on %s", build_id, options.jdk_home ?: "no JDK yet");
}

static void print_method(const char *prefix, const Method *method, int32_t line) {
    char name[LINE_LIMIT / 2];
    snprintf(name, sizeof name, "%s", method->holder->name->text);
    for (char *slash = name; (slash = strchr(slash, '/'));) *slash = '.';
    print_line(line < 0 ? "\t%s %s.%s" : "\t%s %s.%s, line %d", prefix, name, method->name->text, line);
}

static bool is_code(uintptr_t pc) {
    return (pc >= STUBS_BASE && pc < STUBS_END) || code_at(pc) || native_name_of(pc).file;
}

// Whether `link` looks like the place above `floor` where a function has saved its caller's frame pointer.
static bool is_link(const uintptr_t *link, const uintptr_t *floor) {
    return (uintptr_t)link % sizeof(uintptr_t) == 0 && (uintptr_t)link - (uintptr_t)floor < LARGEST_FRAME;
}

// The C library uses the frame pointer's register for other things, so from there the chain must be searched for.
static const uintptr_t *first_link(const Crash *crash) {
    const uintptr_t *link = crash->frame_pointer;
    if (is_link(link, crash->stack_pointer) && is_code(link[1])) return link;
    for (link = crash->stack_pointer; !is_link((const uintptr_t *)link[0], link + 2) || !is_code(link[1]);) link++;
    return link;
}

static void print_native_frame(uintptr_t pc) {
    const Code *code = code_at(pc);
    NativeName name = native_name_of(pc);
    if (code) {
        print_method(address_is_layered(code) ? "shared code of" : "compiled code of", code->method, -1);
    } else if (name.file) {
        print_line("\t%s+%#zx %s", name.file, name.offset, name.function ?: "");
    } else {
        print_line("\t%#zx%s", pc, is_code(pc) ? ", a stub" : "");
    }
}

static void print_native_frames(const Crash *crash) {
    print_line("\nNative frames:");
    print_native_frame(crash->pc);
    const uintptr_t *link = first_link(crash);
    for (int depth = 1; depth < MOST_FRAMES; depth++) {
        print_native_frame(link[1] - 1);
        if (!is_link((const uintptr_t *)link[0], link + 2)) return;
        link = (const uintptr_t *)link[0];
    }
}

// Compiled frames that have not called into the VM are not found this way. They are among the native frames.
static void print_java_frames(UNUSED const Crash *crash) {
    if (!current_thread) return;
    print_line("\nJava frames:");
    FrameWalker walker = frames_of(current_thread);
    for (int depth = 0; depth < MOST_FRAMES && frames_next(&walker); depth++) {
        const Method *method = walker.method;
        print_method("at", method,
                     walker.bci < 0 ? -1 : classfile_line_number(method->holder->file, method->info, walker.bci));
    }
}

static void print_path(UNUSED const Crash *crash) {
    bool is_written = report_file >= 0;
    report_file = -1;
    if (is_written) print_line("\nThis report is in %s", report_path);
}

static void tell_daemon(const Crash *crash) {
    bool came_from_outside = crash->signal->si_code <= 0 && crash->signal->si_pid != getpid();
    if (!came_from_outside) job_report_crash();
}

static void take_step(void (*step)(const Crash *), const Crash *crash) {
    sigjmp_buf here;
    step_exit = &here;
    if (!sigsetjmp(here, true)) step(crash);
    step_exit = NULL;
}

static _Noreturn void end_process(UNUSED int number) {
    signal(SIGABRT, SIG_DFL);
    abort();
}

static void handle_crash(UNUSED int number, siginfo_t *info, void *context) {
    static bool is_reporting;
    if (step_exit) siglongjmp(*step_exit, 1);
    while (__atomic_test_and_set(&is_reporting, __ATOMIC_ACQUIRE)) pause();  // The first thread ends them all.
    signal(SIGALRM, end_process);
    alarm(REPORT_SECONDS);
    const greg_t *registers = ((const ucontext_t *)context)->uc_mcontext.gregs;
    Crash crash = {info, registers[REG_RIP], (uintptr_t *)registers[REG_RSP], (uintptr_t *)registers[REG_RBP]};
    create_report_file();
    void (*const steps[])(const Crash *) = {print_cause, print_native_frames, print_java_frames, print_path,
                                            tell_daemon};
    for (size_t i = 0; i < COUNT_OF(steps); i++) take_step(steps[i], &crash);
    end_process(SIGABRT);
}

void crash_reports_start(void) {
#ifdef __SANITIZE_ADDRESS__
    static const int numbers[] = {SIGABRT};  // ASan's own report of a fault says more.
#else
    static const int numbers[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
#endif
    struct sigaction action = {.sa_sigaction = handle_crash, .sa_flags = SA_SIGINFO | SA_NODEFER};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) sigaction(numbers[i], &action, NULL);
}
