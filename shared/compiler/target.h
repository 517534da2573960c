// All that the run-time support of compiled code needs to know of the machine. Each machine has a folder that defines
// it.
//
// A compiled frame is found by its frame pointer, which points to the caller's frame pointer and then the return
// address. Spill slots lie below it, and the arguments that no register holds above. No register survives a call
// between Java methods, and a 32-bit value in a register always has its upper half clear.
#pragma once

#include "runtime/frame.h"

#ifdef __x86_64__
#include "compiler/x86_64/registers.h"
#else
#error "Carafe has no code generator for this machine"
#endif

// Where compiled code holds a value: a register's number, or a place in the frame.
typedef uint32_t Location;
enum { LOCATION_NONE = UINT32_MAX };

static inline bool location_is_register(Location location) { return location < REGISTER_COUNT; }

// `offset` is from the frame pointer, and a multiple of 4. Places near the frame pointer get small numbers.
static inline Location location_in_frame(int32_t offset) {
    return REGISTER_COUNT + (uint32_t)(offset < 0 ? -offset / 2 - 1 : offset / 2);
}

static inline int32_t location_offset(Location location) {
    int32_t number = (int32_t)(location - REGISTER_COUNT);
    return number & 1 ? -2 * (number + 1) : 2 * number;
}

// Every frame keeps this place for its true return address, while the stack holds STUB_DEOPTIMIZE_LAZILY instead.
enum { FRAME_RETURN_ADDRESS_OFFSET = -4 };

// What a stub leaves on the stack when compiled code calls C. The stub returns to where the last three members say.
typedef struct ExitFrame {
    FrameRecord record;
    uint64_t *registers;      // By number, if the stub has saved them; else NULL.
    uintptr_t stack_pointer;  // Only after unwinding or deoptimization.
    uintptr_t *frame_pointer;
    uintptr_t return_address;
} ExitFrame;

typedef enum Stub {
    STUB_ENTER,              // From C to compiled code.
    STUB_ENTER_RETURN,       // The return address that STUB_ENTER gives: the end of a run of compiled frames.
    STUB_RUNTIME,            // To a CALL_COLLECTS function, like a call of a method.
    STUB_SLOW_PATH,          // To such a function, with all registers kept.
    STUB_DEOPTIMIZE,         // Gives up the calling frame; throws there, if an exception is pending.
    STUB_DEOPTIMIZE_LAZILY,  // The same, when returned to.
    STUB_INTERFACE,          // Dispatches an interface call.
    STUB_IS_SUBTYPE,
    STUB_MONITOR_ENTER,  // These two do without the slow path where nobody waits.
    STUB_MONITOR_EXIT,
    STUB_COUNT
} Stub;

// Maps the stubs and the runtime table, and catches the faults of null checks.
void stubs_install(void);
uintptr_t stub_address(Stub stub);

// Runs code for on-stack replacement on the variables in `slots`. Returns as call_method does.
Value stub_enter_loop(Thread *t, const Code *code, const Slot *slots);

// What STUB_INTERPRET calls, with the argument registers and the rest of the arguments.
struct ArgumentRegisters;
Value call_from_compiled(Thread *t, Method *method, const struct ArgumentRegisters *registers, const uint64_t *stack);

// A result as a register must hold it.
static inline Value value_for_register(Value value, BasicType type) {
    return type_slots(type) == 2 ? value : (Value){.j = value.ref};
}
