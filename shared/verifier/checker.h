// What the files of the verifier share. Everything else uses verifier/verifier.h.
//
// The first failure is the one that is reported. After it every operation is harmless and loads nothing, so a check
// reads as a plain sequence of steps, and the loop over the instructions stops.
#pragma once

#include "classfile/bytecode.h"
#include "classfile/descriptor.h"
#include "verifier/verifier.h"

// A verification type (JVMS 4.10.1.2): one of the constants, or the Narrow Symbol that names a class or an array.
// A long or double takes two slots, of which the second holds the type plus 1.
typedef uint32_t VType;
enum {
    VT_TOP,
    VT_INT,
    VT_FLOAT,
    VT_LONG,
    VT_LONG_HIGH,
    VT_DOUBLE,
    VT_DOUBLE_HIGH,
    VT_VOID,           // Only as a result.
    VT_ANY_REFERENCE,  // Only as what an instruction expects: any of those below.
    VT_UNINITIALIZED_THIS,
    VT_UNINITIALIZED,  // Plus the bci of the `new`.
    VT_NULL = VT_UNINITIALIZED + UINT16_MAX + 1,
};

static inline VType vtype_named(const Symbol *name) { return narrow(name); }
static inline const Symbol *vtype_name(VType type) { return widen(type); }
static inline bool vtype_is_named(VType type) { return type > VT_NULL; }
static inline bool vtype_is_array(VType type) { return vtype_is_named(type) && vtype_name(type)->text[0] == '['; }
static inline bool vtype_is_wide(VType type) { return type == VT_LONG || type == VT_DOUBLE; }
static inline bool vtype_is_high(VType type) { return type == VT_LONG_HIGH || type == VT_DOUBLE_HIGH; }
#define VTYPE(class_name) vtype_named(SYMBOL(class_name))

// The types at one instruction. Variables from local_count on are VT_TOP.
typedef struct TypeState {
    VType *locals, *stack;
    uint32_t local_count, stack_count;
    bool this_is_uninitialized;
} TypeState;

// A field or method descriptor as types, one for each parameter whatever its size.
typedef struct Prototype {
    VType result;
    uint16_t parameter_count, parameter_slots;
    VType parameters[];
} Prototype;

// What is known of each byte of the code.
typedef struct CodeMark {
    uint16_t frame;  // 1 + the index of the stack map frame here, or 0.
    bool starts_instruction;
} CodeMark;

typedef struct Checker {
    const ClassFile *file;
    const VerifierHost *host;
    ClassError *error;
    VerifyResult result;
    VType this_type;
    Arena class_arena;
    const Prototype **prototypes;  // By the index of the descriptor's text, as they are needed.

    const MethodInfo *method;
    Arena method_arena;
    VType return_type;
    CodeMark *marks;
    TypeState *frames;
    uint32_t bci;
    TypeState state;
    uint32_t locals_version;  // Changes whenever the variables of `state` may have.
} Checker;

static inline bool checker_ok(const Checker *c) { return c->result == VERIFY_PASSED; }
static inline const uint8_t *checker_instruction(const Checker *c) { return c->method->code + c->bci; }

// errors.c. A VerifyError at the current instruction has a reason, which is one line; a ClassFormatError has none.
#define BAD_CODE "Error exists in the bytecode"
COLD void reject(Checker *c, const char *reason, const char *format, ...) PRINTF_LIKE(3, 4);
COLD void reject_format(Checker *c, bool name_the_method, const char *format, ...) PRINTF_LIKE(3, 4);
COLD const char *reason_invalid(Checker *c, VType type);
COLD const char *reason_mismatch(Checker *c, VType from, VType to);
COLD const char *reason_mismatch_at(Checker *c, VType from, const char *area, uint32_t index, VType to);
const char *checker_class_name(Checker *c);

// types.c
VType vtype_of_basic(BasicType type);  // VT_ANY_REFERENCE for TYPE_REFERENCE.
VType vtype_of_descriptor(const char *descriptor);
const Prototype *prototype_new(Arena *arena, const Symbol *descriptor);
const Prototype *prototype_of_member(Checker *c, uint32_t index);
bool is_assignable_slow(Checker *c, VType from, VType to, bool for_protected_access);
static inline bool is_assignable(Checker *c, VType from, VType to) {
    return from == to || to == VT_TOP ||
           (to == VT_ANY_REFERENCE ? from > VT_ANY_REFERENCE : is_assignable_slow(c, from, to, false));
}

// Whether member `index` of the constant pool is a protected one of a superclass in another package (JVMS 4.10.1.8).
bool is_protected_member(Checker *c, uint32_t index);

// state.c. These take a long or double as one type. Those that return a type give VT_TOP when they fail.
bool stack_has(Checker *c, uint32_t slots);
bool stack_has_room(Checker *c, uint32_t slots);
void stack_push(Checker *c, VType type);  // VT_VOID pushes nothing.
VType stack_pop(Checker *c, VType expected);
VType local_load(Checker *c, uint32_t index, VType expected);
void local_store(Checker *c, uint32_t index, VType type);
void state_replace(Checker *c, VType old, VType replacement);
void state_set(Checker *c, const TypeState *frame);

// Why `state` may not flow into `frame`, or NULL if it may.
const char *state_mismatch(Checker *c, const TypeState *state, const TypeState *frame);

// stack_map.c. Reading takes the first frame from c->state. stack_map_at rejects a target that has no frame.
void stack_map_read(Checker *c);
const TypeState *stack_map_at(Checker *c, int64_t target);

// instructions.c
void check_instruction(Checker *c);
bool check_constant(Checker *c, uint32_t index, uint32_t allowed_tags);  // A bit for each ConstantTag.
VType check_class_constant(Checker *c, uint32_t index);

// members.c
void check_field_access(Checker *c, Opcode opcode);
void check_invoke(Checker *c, Opcode opcode);
