// The C side of stubs.S: installing it, passing arguments between Slots and registers, and the faults of null checks.
#include "base/activity.h"
#include "base/options.h"
#include "compiler/compiler.h"
#include "compiler/runtime_calls.h"
#include "compiler/safepoint_map.h"
#include "compiler/x86_64/stub_layout.h"
#include "runtime/monitor.h"
#include "runtime/upcalls.h"
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/platform/x86.h>
#include <ucontext.h>

typedef struct ArgumentRegisters {
    uint64_t by_number[REGISTER_COUNT];
} ArgumentRegisters;

#define AGREES(value, number) _Static_assert((long)(value) == (number), #number " is out of date")
#define IN_EXIT(member) ((long)offsetof(ExitFrame, member) - (long)offsetof(ExitFrame, frame_pointer))
AGREES(offsetof(Thread, top_frame), THREAD_TOP_FRAME);
AGREES(offsetof(Thread, exception), THREAD_EXCEPTION);
AGREES(offsetof(Thread, thin_lock), THREAD_THIN_LOCK);
AGREES(offsetof(Thread, reentered), THREAD_REENTERED);
AGREES(offsetof(Thread, reentries), THREAD_REENTRIES);
AGREES(offsetof(Object, status), OBJECT_STATUS);
AGREES(STATUS_INFLATED, INFLATED_BIT);
AGREES(STATUS_PAYLOAD_SHIFT, PAYLOAD_SHIFT);
AGREES(-(1 << (STATUS_PAYLOAD_SHIFT + STATUS_REENTRY_BITS)) | STATUS_TAG_MASK, THIN_OWNER_MASK);
AGREES(sizeof(Monitor), MONITOR_SIZE);
AGREES(offsetof(Monitor, reentries), MONITOR_REENTRIES);
AGREES(offsetof(Monitor, waiters), MONITOR_WAITERS);
AGREES(~MONITOR_CONTENDED, OWNER_MASK);
AGREES(offsetof(Class, supers), CLASS_SUPERS);
AGREES(offsetof(Class, supers_multiplier), CLASS_SUPERS_MULTIPLIER);
AGREES(offsetof(Class, supers_mask), CLASS_SUPERS_MASK);
AGREES(offsetof(Class, depth), CLASS_DEPTH);
AGREES(offsetof(Class, kind), CLASS_KIND);
AGREES(offsetof(Class, component), CLASS_COMPONENT);
AGREES(DISPLAY_DEPTH, DEPTH_NOT_IN_DISPLAY);
AGREES(KIND_PRIMITIVE, FIRST_KIND_WITHOUT_INSTANCES);
AGREES(KIND_REFERENCE_ARRAY, KIND_OF_REFERENCE_ARRAYS);
AGREES(IN_EXIT(record), EXIT_RECORD);
AGREES(IN_EXIT(registers), EXIT_REGISTERS);
AGREES(IN_EXIT(stack_pointer), EXIT_STACK_POINTER);
AGREES(FRAME_COMPILED_EXIT, EXIT_KIND);
AGREES(sizeof(ArgumentRegisters), SAVED_REGISTERS_SIZE);
AGREES(RUNTIME_MONITOR_ENTER, ROW_MONITOR_ENTER);
AGREES(RUNTIME_MONITOR_EXIT, ROW_MONITOR_EXIT);
AGREES(RUNTIME_INTERPRET, ROW_INTERPRET);
AGREES(RUNTIME_DEOPTIMIZE, ROW_DEOPTIMIZE);
AGREES(RUNTIME_UNWIND, ROW_UNWIND);
AGREES(RUNTIME_STRESS, ROW_STRESS);
AGREES(RUNTIME_NOT_IMPLEMENTED, ROW_NOT_IMPLEMENTED);
_Static_assert(RUNTIME_CALL_COUNT <= ROW_MONITORS, "the table is full");

extern const uint8_t stubs_start[], stubs_end[];
extern const uint16_t stub_offsets[STUB_COUNT];

uintptr_t stub_address(Stub stub) { return STUBS_BASE + (uintptr_t)stub_offsets[stub]; }

uint64_t compiler_cpu_features(void) {
    return (CPU_FEATURE_ACTIVE(BMI1) && CPU_FEATURE_ACTIVE(BMI2) ? CPU_BMI : 0) |
           (CPU_FEATURE_ACTIVE(LZCNT) ? CPU_LZCNT : 0) | (CPU_FEATURE_ACTIVE(FMA) ? CPU_FMA : 0) |
           (CPU_FEATURE_ACTIVE(AVX2) ? CPU_AVX2 : 0);
}

static bool is_float(BasicType type) { return type == TYPE_FLOAT || type == TYPE_DOUBLE; }

// rax and xmm0, as C returns them.
typedef struct ResultRegisters {
    int64_t integer;
    double floating;
} ResultRegisters;

typedef ResultRegisters EnterStub(Thread *t, Method *method, const void *entry, const ArgumentRegisters *registers,
                                  const uint64_t *stack, size_t stack_count);

// The stub has no type signature before it for the sanitizer to read.
__attribute__((no_sanitize("undefined"))) static Value enter(Thread *t, Method *method, const void *entry,
                                                             const ArgumentRegisters *registers, const uint64_t *stack,
                                                             size_t stack_count) {
    INTERPRETING_SCOPE(false);
    ResultRegisters result = ((EnterStub *)stub_address(STUB_ENTER))(t, method, entry, registers, stack, stack_count);
    if (t->exception) return NO_VALUE;
    return is_float(method->return_type) ? (Value){.d = result.floating} : (Value){.j = result.integer};
}

Value compiled_call(Thread *t, Method *method, const Slot *arguments) {
    ArgumentRegisters registers;
    uint64_t stack[method->shape->length + 1];
    ArgumentCursor cursor = {0};
    for (const char *letter = method->shape->text; *letter; letter++) {
        BasicType type = (BasicType)*letter;
        Register r = argument_next(&cursor, is_float(type));
        *(r == NO_REGISTER ? &stack[cursor.stack - 1] : &registers.by_number[r]) = slot_value(arguments, type).j;
        arguments += type_slots(type);
    }
    return enter(t, method, LOAD_ACQUIRE(&method->entry), &registers, stack, cursor.stack);
}

Value stub_enter_loop(Thread *t, const Code *code, const Slot *slots) {
    ArgumentRegisters registers;
    registers.by_number[java_argument_registers[0]] = (uintptr_t)slots;
    return enter(t, code->method, code->start, &registers, NULL, 0);
}

Value call_from_compiled(Thread *t, Method *method, const ArgumentRegisters *registers, const uint64_t *stack) {
    Slot arguments[method->argument_slots + 1], *next = arguments;
    ArgumentCursor cursor = {0};
    for (const char *letter = method->shape->text; *letter; letter++) {
        BasicType type = (BasicType)*letter;
        Register r = argument_next(&cursor, is_float(type));
        uint64_t bits = r == NO_REGISTER ? stack[cursor.stack - 1] : registers->by_number[r];
        next = slot_put(next, type, (Value){.j = (int64_t)bits});
    }
    BasicType result_type = method->return_type;
    bool is_native = method->access & ACC_NATIVE && method->linker == LINKER_NONE;
    return value_for_register((is_native ? native_call : interpreter_call)(t, method, arguments), result_type);
}

static struct sigaction earlier_fault_action;

static void report_crash(const Code *code, uintptr_t pc, const void *address) {
    fprintf(stderr, "carafe: segmentation fault at %#zx, touching %p\n", (size_t)pc, address);
    if (!code) return;
    const Method *method = code->method;
    fprintf(stderr, "carafe: in compiled code of %s.%s%s, at offset %#zx\n", method->holder->name->text,
            method->name->text, method->descriptor->text, (size_t)(pc - (uintptr_t)code->start));
}

// An instruction that doubles as a null check has a safepoint one byte past its start. If it faults, it goes on as if
// it had called STUB_DEOPTIMIZE from there.
static void handle_fault(int signal, siginfo_t *info, void *context) {
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    uintptr_t pc = (uintptr_t)registers[REG_RIP];
    const Code *code = code_at(pc);
    if (code && (uintptr_t)info->si_addr - HEAP_BASE < PINNED_START && safepoint_find(code, pc + 1)) {
        registers[REG_RSP] -= sizeof(uintptr_t);
        *(uintptr_t *)registers[REG_RSP] = pc + 1;
        registers[REG_RIP] = (greg_t)stub_address(STUB_DEOPTIMIZE);
        return;
    }
    if (earlier_fault_action.sa_handler == SIG_DFL) report_crash(code, pc, info->si_addr);
    // The fault comes again at once, and goes to whoever had it before.
    sigaction(signal, &earlier_fault_action, NULL);
    if (info->si_code <= 0) raise(signal);
}

// The parent process may have left the signal blocked, and then a fault would kill this one.
static void catch_faults(void) {
    struct sigaction action = {.sa_sigaction = handle_fault, .sa_flags = SA_SIGINFO};
    sigemptyset(&action.sa_mask);
    sigaddset(&action.sa_mask, SIGSEGV);
    sigaction(SIGSEGV, &action, &earlier_fault_action);
    pthread_sigmask(SIG_UNBLOCK, &action.sa_mask, NULL);
}

void stubs_install(void) {
    size_t size = (uintptr_t)stubs_end - (uintptr_t)stubs_start;
    memcpy((void *)STUBS_BASE, stubs_start, size);
    CHECK(mprotect((void *)STUBS_BASE, align_up(size, PAGE_BYTES), PROT_READ | PROT_EXEC) == 0);
    uintptr_t *table = (uintptr_t *)RUNTIME_TABLE_BASE;
    runtime_calls_fill(table);
    table[ROW_MONITORS] = (uintptr_t)&monitors;
    if (!options.stress_deopt) table[RUNTIME_STRESS] = 0;
    catch_faults();
}
