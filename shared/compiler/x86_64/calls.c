// Calls, returns, exceptions and the frame. registers.h has the conventions.
#include "compiler/x86_64/emit.h"
#include "method_area/stubs.h"

static bool is_plain_c(const Node *node) {
    return node->op == IR_CALL_RUNTIME && runtime_call_info[node->constant].kind == CALL_LEAF;
}

// A function that takes the Thread first has its other arguments where a method has them.
static Register next_register(const Node *node, uint32_t index, ArgumentCursor *cursor) {
    bool is_float = ir_type_is_float(node->inputs[index]->type);
    if (node->op == IR_CALL && node->dispatch == DISPATCH_COMPUTED && index + 1 == node->input_count)
        return METHOD_REGISTER;
    if (is_plain_c(node) && !is_float) return (Register)c_argument_registers[cursor->integers++];
    return argument_next(cursor, is_float);
}

Register call_argument_register(const Node *node, uint32_t index) {
    ArgumentCursor cursor = {0};
    for (uint32_t i = 0; i < index; i++) next_register(node, i, &cursor);
    return next_register(node, index, &cursor);
}

static void store_value(Generator *g, Operand to, const Node *value) {
    Assembler *a = &g->assembler;
    Location from = location_of(g, value);
    if (is_immediate(value)) {
        asm_store_immediate(a, width_of(value->type), to, (int32_t)value->constant);
    } else if (location_is_register(from)) {
        asm_op(a, (ir_type_is_float(value->type) ? X86_MOVD_TO : X86_MOV_TO) | width_of(value->type), from, to);
    } else {
        copy_value(g, SCRATCH, value);
        asm_op(a, X86_MOV_TO | width_of(value->type), SCRATCH, to);
    }
}

static void pass_arguments(Generator *g, const Node *node, RegisterSet kept) {
    Move items[INTEGER_ARGUMENTS + FLOAT_ARGUMENTS + 1];
    MoveList moves = {.items = items};
    ArgumentCursor cursor = {0};
    for (uint32_t i = 0; i < node->input_count; i++) {
        const Node *value = node->inputs[i];
        Register r = next_register(node, i, &cursor);
        if (r == NO_REGISTER) {
            store_value(g, at(RSP, 8 * ((int64_t)cursor.stack - 1)), value);
        } else {
            items[moves.count++] = (Move){r, location_of(g, value), value};
        }
    }
    g->outgoing_bytes = MAX(g->outgoing_bytes, 8 * cursor.stack);
    g->needs_frame = true;
    release_for_call(g, ~kept);
    moves_emit(g, &moves);
}

// Right after the call instruction.
static void add_return_point(Generator *g, const Node *node) {
    bool lands = node->next->op == IR_TRY;
    Label landing_pad = lands ? plan_of(g, node->block->successors.items[1])->label : NO_LABEL;
    uint32_t map = describe_call(g, node, result_register(ir_type_is_float(node->type)));
    safepoint_add(g, asm_position(&g->assembler), map, landing_pad);
    g->calls_java = true;
}

static void take_result(Generator *g, const Node *node) {
    if (node->type != IR_VOID) define_in(g, result_register(ir_type_is_float(node->type)));
    if (node->state) add_return_point(g, node);
}

static Operand receiver_class(void) {
    return object_field((Register)java_argument_registers[0], offsetof(Object, klass));
}

static void call_interface_stub(Assembler *a, const Method *method) {
    asm_load_immediate(a, METHOD_REGISTER, narrow(method->holder));
    asm_load_immediate(a, RAX, method->dispatch_index);
    asm_call(a, stub_address(STUB_INTERFACE));
}

// A receiver that lacks the interface is left to the stub, which throws.
static void select_interface_method(Generator *g, const Node *node) {
    Assembler *a = &g->assembler;
    Label found = asm_label(a), missing = asm_label(a);
    Operand methods = probe_supers(a, receiver_class(), node->method->holder);
    asm_branch(a, CC_EQUAL, found, missing);
    asm_bind(a, missing, ZONE_SLOW_PATHS);
    call_interface_stub(a, node->method);
    add_return_point(g, node);
    asm_plain(a, X86_BREAKPOINT);
    asm_dead_end(a);
    asm_bind(a, found, zone_of(node->block));
    asm_op(a, X86_MOV, RAX, methods);
    asm_op(a, X86_MOV, METHOD_REGISTER, at(RAX, (int64_t)sizeof(Narrow) * node->method->dispatch_index));
}

// Returns whether it has put the callee in METHOD_REGISTER.
static bool select_method(Generator *g, const Node *node) {
    Assembler *a = &g->assembler;
    if (node->dispatch == DISPATCH_DIRECT) {
        asm_load_immediate(a, METHOD_REGISTER, narrow(node->method));
    } else if (node->dispatch == DISPATCH_VIRTUAL) {
        size_t slot = offsetof(Class, vtable) + sizeof(Narrow) * (size_t)node->method->dispatch_index;
        asm_op(a, X86_MOV, RAX, receiver_class());
        asm_op(a, X86_MOV, METHOD_REGISTER, at(RAX, (int64_t)slot));
    } else if (node->dispatch == DISPATCH_INTERFACE) {
        if (!probes_supers_inline(g, node)) return false;
        select_interface_method(g, node);
    }
    return true;
}

void x86_call(Generator *g, Node *node) {
    pass_arguments(g, node, 0);
    if (select_method(g, node)) {
        asm_op(&g->assembler, X86_INDIRECT, INDIRECT_CALL, at(METHOD_REGISTER, offsetof(Method, entry)));
    } else {
        call_interface_stub(&g->assembler, node->method);
    }
    take_result(g, node);
}

void x86_runtime_call(Generator *g, Node *node) {
    Assembler *a = &g->assembler;
    const RuntimeCallInfo *info = &runtime_call_info[node->constant];
    pass_arguments(g, node, info->kind == CALL_COLLECTS ? 0 : KEPT_BY_C_REGISTERS);
    if (info->kind == CALL_COLLECTS) {
        asm_load_immediate(a, METHOD_REGISTER, node->constant);
        asm_call(a, stub_address(STUB_RUNTIME));
    } else {
        if (info->kind == CALL_THREAD) machine_move(g, c_argument_registers[0], THREAD_REGISTER, IR_I64);
        asm_op(a, X86_INDIRECT, INDIRECT_CALL,
               at_address(RUNTIME_TABLE_BASE + sizeof(uintptr_t) * (size_t)node->constant));
        node->state = NULL;
    }
    take_result(g, node);
    // C leaves the rest of the register as it happens to be.
    if (node->type == IR_I32 || node->type == IR_REF) asm_op(a, load_instruction(info->result), RAX, in_register(RAX));
}

void x86_return(Generator *g, Node *node) {
    Assembler *a = &g->assembler;
    if (node->input_count) copy_value(g, result_register(ir_type_is_float(node->inputs[0]->type)), node->inputs[0]);
    Label epilogue = asm_label(a);
    asm_jump(a, epilogue);
    asm_place(a, epilogue, a->zone);
    VECTOR_PUSH(g->arena, &g->epilogues, epilogue);
}

void x86_throw(Generator *g, Node *node) {
    store_value(g, thread_field(offsetof(Thread, exception)), node->inputs[0]);
    x86_trap(g, node);
}

void x86_take_exception(Generator *g) {
    Operand pending = thread_field(offsetof(Thread, exception));
    asm_op(&g->assembler, X86_MOV, define_apart(g), pending);
    asm_store_immediate(&g->assembler, 0, pending, 0);
}

// The interpreter deals with both a full stack and a safepoint, and can take the call as it came. A method that calls
// nothing cannot recurse or keep a safepoint waiting, and its frame fits in the stack's reserve.
static void emit_prologue(Generator *g, uint32_t frame_size) {
    Assembler *a = &g->assembler;
    asm_open(a, g->prologue, ZONE_HOT);
    if (g->calls_java && g->graph->osr_bci == NO_OSR) {
        asm_alu(a, ALU_CMP, X86_WIDE, RSP, thread_field(offsetof(Thread, stack_limit)));
        asm_leave_if(a, CC_BELOW, (uintptr_t)STUB_INTERPRET);
    }
    if (g->needs_frame) {
        asm_plain(a, X86_PUSH_RBP);
        machine_move(g, RBP, RSP, IR_I64);
        asm_alu_immediate(a, ALU_SUB, X86_WIDE, in_register(RSP), (int32_t)frame_size);
    }
    asm_jump(a, g->plans[0].label);
}

void machine_emit_frame(Generator *g, uint32_t frame_size) {
    Assembler *a = &g->assembler;
    emit_prologue(g, frame_size);
    VECTOR_EACH (epilogue, &g->epilogues) {
        asm_open(a, *epilogue, ZONE_HOT);
        if (g->needs_frame) asm_plain(a, X86_LEAVE);
        asm_plain(a, X86_RET);
        asm_dead_end(a);
    }
}
