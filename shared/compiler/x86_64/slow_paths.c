// Nodes that are done inline when they can be, and by the runtime when not. That call keeps all registers.
#include "compiler/x86_64/emit.h"
#include "compiler/x86_64/stub_layout.h"

// A larger array of constant length is not worth a test of the allocation buffer.
enum { LARGEST_INLINE_ARRAY = 1 << 20 };

typedef struct SlowPath {
    Label start, done;
} SlowPath;

static SlowPath slow_path_new(Generator *g) { return (SlowPath){asm_label(&g->assembler), asm_label(&g->assembler)}; }

// Ends the fast path, if there is one, and starts the slow one.
static void slow_path_begin(Generator *g, SlowPath path, bool has_fast_path) {
    if (has_fast_path) asm_jump(&g->assembler, path.done);
    asm_bind(&g->assembler, path.start, has_fast_path ? ZONE_SLOW_PATHS : g->assembler.zone);
}

static uintptr_t slow_path_stub(RuntimeCall call) {
    if (call == RUNTIME_MONITOR_ENTER) return stub_address(STUB_MONITOR_ENTER);
    if (call == RUNTIME_MONITOR_EXIT) return stub_address(STUB_MONITOR_EXIT);
    return stub_address(STUB_SLOW_PATH) + (uintptr_t)call * SLOW_PATH_ENTRY_SIZE;
}

// With the arguments in place.
static void slow_path_end(Generator *g, SlowPath path, const Node *node, RuntimeCall call) {
    Assembler *a = &g->assembler;
    asm_call(a, slow_path_stub(call));
    safepoint_add(g, asm_position(a), describe_call(g, node, SCRATCH), NO_LABEL);
    if (node->type != IR_VOID) machine_move(g, g->result, SCRATCH, node->type);
    asm_bind(a, path.done, zone_of(node->block));
}

// With the new object's start in `object` and its end in SCRATCH.
static void claim_memory(Assembler *a, Register object, const Class *klass, SlowPath path) {
    asm_alu(a, ALU_CMP, X86_WIDE, SCRATCH, thread_field(offsetof(Thread, tlab.end)));
    asm_jump_if(a, CC_ABOVE, path.start);
    asm_op(a, X86_MOV_TO | X86_WIDE, SCRATCH, thread_field(offsetof(Thread, tlab.top)));
    asm_store_immediate(a, 0, at(object, offsetof(Object, klass)), (int32_t)narrow(klass));
}

static void compress(Assembler *a, Register object) {
    asm_alu(a, ALU_SUB, X86_WIDE, object, in_register(HEAP_REGISTER));
    asm_shift(a, SHIFT_SHR, X86_WIDE, object, REF_SHIFT);
}

void x86_new(Generator *g, Node *node) {
    Assembler *a = &g->assembler;
    Register object = define_apart(g);
    SlowPath path = slow_path_new(g);
    bool is_inline = !node->block->cold && !node->klass->has_finalizer;
    if (is_inline) {
        asm_op(a, X86_MOV | X86_WIDE, object, thread_field(offsetof(Thread, tlab.top)));
        asm_op(a, X86_LEA | X86_WIDE, SCRATCH, at(object, node->klass->instance_size));
        claim_memory(a, object, node->klass, path);
        compress(a, object);
    }
    slow_path_begin(g, path, is_inline);
    asm_load_immediate(a, SCRATCH, narrow(node->klass));
    slow_path_end(g, path, node, RUNTIME_NEW);
}

// A negative length is a huge one here, which no allocation buffer holds.
static void allocate_array(Assembler *a, const Node *node, Register array, SlowPath path) {
    const Class *klass = node->klass;
    const Node *length = node->inputs[0];
    asm_op(a, X86_MOV | X86_WIDE, array, thread_field(offsetof(Thread, tlab.top)));
    if (node_is_constant(length)) {
        asm_op(a, X86_LEA | X86_WIDE, SCRATCH, at(array, (int64_t)array_size(klass, (int32_t)length->constant)));
    } else {
        asm_op(a, X86_LEA | X86_WIDE, SCRATCH, at_indexed(array, R10, klass->element_shift, ARRAY_DATA_OFFSET + 7));
        asm_alu_immediate(a, ALU_AND, X86_WIDE, in_register(SCRATCH), -8);
    }
    claim_memory(a, array, klass, path);
    asm_op(a, X86_MOV_TO, R10, at(array, ARRAY_LENGTH_OFFSET));
    compress(a, array);
}

void x86_new_array(Generator *g, Node *node) {
    const Node *length = node->inputs[0];
    take_registers(g, REGISTER_BIT(R10));
    copy_value(g, R10, length);
    Register array = define_apart(g);
    SlowPath path = slow_path_new(g);
    bool is_inline =
        !node->block->cold && !(node_is_constant(length) && (uint64_t)length->constant > LARGEST_INLINE_ARRAY);
    if (is_inline) allocate_array(&g->assembler, node, array, path);
    slow_path_begin(g, path, is_inline);
    asm_load_immediate(&g->assembler, SCRATCH, narrow(node->klass));
    slow_path_end(g, path, node, RUNTIME_NEW_ARRAY);
}

void x86_class_guard(Generator *g, Node *node) {
    Assembler *a = &g->assembler;
    bool initializes = node->op == IR_INITIALIZE;
    SlowPath path = slow_path_new(g);
    asm_op(a, X86_ALU_BYTE_IMMEDIATE, ALU_CMP, at_address((uintptr_t)node->klass->state));
    asm_immediate(a, initializes ? CLASS_INITIALIZED : CLASS_CACHED, 1);
    asm_jump_if(a, initializes ? CC_NOT_EQUAL : CC_EQUAL, path.start);
    slow_path_begin(g, path, true);
    asm_load_immediate(a, SCRATCH, narrow(node->klass));
    slow_path_end(g, path, node, initializes ? RUNTIME_CLASS_INITIALIZE : RUNTIME_CLASS_DEMAND);
}

void x86_resolve(Generator *g, Node *node) {
    Assembler *a = &g->assembler;
    SlowPath path = slow_path_new(g);
    asm_op(a, X86_ALU_BYTE_IMMEDIATE, ALU_CMP, at_address((uintptr_t)node->constant));
    asm_immediate(a, 0, 1);
    asm_jump_if(a, CC_EQUAL, path.start);
    slow_path_begin(g, path, true);
    if (node->input_count) {
        copy_value(g, SCRATCH, node->inputs[0]);
        asm_alu_immediate(a, ALU_CMP, 0, in_register(SCRATCH), 0);
        asm_jump_if(a, CC_EQUAL, path.done);
    }
    asm_load_immediate(a, SCRATCH, narrow(node->location));
    slow_path_end(g, path, node, RUNTIME_RESOLVE);
}

void x86_poll(Generator *g, Node *node) {
    SlowPath path = slow_path_new(g);
    asm_alu(&g->assembler, ALU_CMP, X86_WIDE, RSP, thread_field(offsetof(Thread, stack_limit)));
    asm_jump_if(&g->assembler, CC_BELOW, path.start);
    slow_path_begin(g, path, true);
    slow_path_end(g, path, node, RUNTIME_POLL);
}

// Swaps the status word between "just an age" and "that age, and locked once by this thread". It looks first, because
// a compare-and-swap that fails takes as long as one that succeeds.
static void swap_thin_lock(Assembler *a, Register object, bool enters, SlowPath path) {
    Operand status = object_field(object, offsetof(Object, status));
    if (!enters) {
        asm_alu(a, ALU_CMP, 0, object, thread_field(offsetof(Thread, reentered)));
        asm_jump_if(a, CC_EQUAL, path.start);
    }
    asm_op(a, X86_MOV, RAX, status);
    asm_op(a, X86_MOV, SCRATCH, thread_field(offsetof(Thread, thin_lock)));
    asm_alu(a, ALU_XOR, 0, SCRATCH, in_register(RAX));
    asm_op(a, X86_UNARY, UNARY_TEST, in_register(enters ? RAX : SCRATCH));
    asm_immediate(a, ~STATUS_AGE_MASK, 4);
    asm_jump_if(a, CC_NOT_EQUAL, path.start);
    asm_op(a, X86_CMPXCHG, SCRATCH, status);
    asm_jump_if(a, CC_NOT_EQUAL, path.start);
}

void x86_monitor(Generator *g, Node *node) {
    bool enters = node->op == IR_MONITOR_ENTER, is_inline = !node->block->cold;
    SlowPath path = slow_path_new(g);
    if (is_inline) {
        take_registers(g, REGISTER_BIT(RAX));
        swap_thin_lock(&g->assembler, use_register(g, node->inputs[0]), enters, path);
    }
    slow_path_begin(g, path, is_inline);
    copy_value(g, SCRATCH, node->inputs[0]);
    slow_path_end(g, path, node, enters ? RUNTIME_MONITOR_ENTER : RUNTIME_MONITOR_EXIT);
}
