// The code generator for x86-64: what its files share. See compiler/backend/generator.h.
#pragma once

#include "compiler/backend/generator.h"

static inline Instruction width_of(IrType type) { return ir_type_is_wide(type) ? X86_WIDE : 0; }
static inline Instruction precision_of(IrType type) { return type == IR_F64 ? X86_F2 : X86_F3; }

// A constant that an instruction on its type can hold.
static inline bool is_immediate(const Node *node) {
    return node_is_constant(node) && (!ir_type_is_wide(node->type) || fits_32(node->constant));
}

static inline Operand operand_at(Location location) {
    return location_is_register(location) ? in_register((Register)location) : at(RBP, location_offset(location));
}

static inline Operand object_field(Register object, int64_t offset) {
    return at_indexed(HEAP_REGISTER, object, REF_SHIFT, offset);
}

static inline Operand thread_field(size_t offset) { return at(THREAD_REGISTER, (int64_t)offset); }

// memory.c

// `value` in a register or in memory, which may be where a fused load points. Then SCRATCH may be part of it, and
// note_access(g, value) must come right before the instruction.
Operand use_operand(Generator *g, Node *value);

// If `node` is an access that is also a null check: says that the next instruction is the one that may fault.
void note_access(Generator *g, const Node *node);

// The instruction that extends an integer of `type` to 32 bits.
Instruction load_instruction(BasicType type);

void x86_load(Generator *g, Node *node);
void x86_store(Generator *g, Node *node);
void x86_mark_card(Generator *g, Node *node);
void x86_atomic(Generator *g, Node *node);
void x86_check_null(Generator *g, Node *node);

// vector_loop.c
void x86_vector_loop(Generator *g, Node *node);
void x86_skip_equal(Generator *g, Node *node);

// arithmetic.c
Instruction float_instruction(IrOp op);  // Without a precision; 0 if there is none.
void x86_integer_binary(Generator *g, Node *node);
void x86_multiply(Generator *g, Node *node);
void x86_multiply_high(Generator *g, Node *node);
void x86_divide(Generator *g, Node *node);
void x86_shift(Generator *g, Node *node);
void x86_count_zeros(Generator *g, Node *node);
void x86_float_binary(Generator *g, Node *node);
void x86_multiply_add(Generator *g, Node *node);
void x86_negate(Generator *g, Node *node);
void x86_convert(Generator *g, Node *node);
void x86_round(Generator *g, Node *node);
void x86_bitcast(Generator *g, Node *node);

// A node that is one `instruction` from its input to its result.
void x86_unary(Generator *g, Node *node, Instruction instruction);

// conditions.c
void x86_compare(Generator *g, Node *node);
void x86_select(Generator *g, Node *node);
void x86_branch(Generator *g, Node *node);
void x86_check(Generator *g, Node *node);
void x86_switch(Generator *g, Node *node);

// Sets "equal" if the class at `klass` has `super`, an interface or a deep class, in its table. Returns where that
// entry has its methods. Changes SCRATCH and r10. The first says whether that is worth its size at `node`.
bool probes_supers_inline(const Generator *g, const Node *node);
Operand probe_supers(Assembler *a, Operand klass, const Class *super);

// Ends the open fragment by giving up the frame, at the state of `node`.
void x86_trap(Generator *g, const Node *node);

// slow_paths.c
void x86_new(Generator *g, Node *node);
void x86_new_array(Generator *g, Node *node);
void x86_class_guard(Generator *g, Node *node);
void x86_resolve(Generator *g, Node *node);
void x86_poll(Generator *g, Node *node);
void x86_monitor(Generator *g, Node *node);

// calls.c
void x86_call(Generator *g, Node *node);
void x86_runtime_call(Generator *g, Node *node);
void x86_return(Generator *g, Node *node);
void x86_throw(Generator *g, Node *node);
void x86_take_exception(Generator *g);

// The register that a call passes input `index` in, or NO_REGISTER.
Register call_argument_register(const Node *node, uint32_t index);
