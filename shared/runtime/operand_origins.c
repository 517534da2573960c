#include "runtime/operand_origins.h"

#include "classfile/bytecode.h"
#include <string.h>

enum { TRACKED_LOCALS = 64, MAX_TOTAL_SLOTS = 1000000, MAX_SHUFFLE_GROWTH = 2 };

typedef struct Stack {
    uint64_t assigned;  // A bit for each variable.
    uint32_t height;
    uint16_t origins[];
} Stack;

struct OperandOrigins {
    Arena *arena;
    const Method *method;
    Stack **before;  // By bci; NULL where no path has led yet.
    size_t total_slots;
    bool grew;
};

static size_t stack_bytes(uint32_t height) { return sizeof(Stack) + height * sizeof(uint16_t); }

// The messages must be java's, where what was assigned on the way to one successor counts for the later ones too.
static void flow_to(OperandOrigins *o, int64_t bci, Stack *stack) {
    if (bci >= o->method->info->code_length) return;
    Stack *known = o->before[bci];
    if (!known) {
        o->before[bci] = arena_copy(o->arena, stack, stack_bytes(stack->height));
        o->total_slots += stack->height;
        o->grew = true;
        return;
    }
    known->assigned = stack->assigned |= known->assigned;
    for (uint32_t i = 0; i < MIN(known->height, stack->height); i++) {
        if (known->origins[i] != stack->origins[i]) known->origins[i] = ORIGIN_UNKNOWN;
    }
}

static void replace(Stack *stack, uint32_t pops, uint32_t pushes, uint32_t origin) {
    stack->height -= MIN(pops, stack->height);
    while (pushes--) stack->origins[stack->height++] = (uint16_t)origin;
}

// Copies the top `count` slots to below the `under` that lie beneath them.
static void duplicate(Stack *stack, uint32_t count, uint32_t under) {
    if (stack->height < count + under) return;
    uint16_t *moved = stack->origins + stack->height - count - under;
    memmove(moved + count, moved, (count + under) * sizeof *moved);
    memcpy(moved, moved + count + under, count * sizeof *moved);
    stack->height += count;
}

static uint32_t slots_of(const char *types, size_t capacity) {
    uint32_t slots = 0;
    for (size_t i = 0; i < capacity && types[i]; i++) slots += type_slots((BasicType)types[i]);
    return slots;
}

static void apply_member(Stack *stack, const ClassFile *file, const uint8_t *at, uint32_t bci) {
    const Symbol *descriptor = constant_member_descriptor(file, read_u16(at + 1));
    if (opcode_info[*at].flags & OPF_INVOKE) {
        bool has_receiver = *at != OP_invokestatic && *at != OP_invokedynamic;
        replace(stack, descriptor_parameter_slots(descriptor) + has_receiver,
                type_slots(type_of_descriptor(descriptor_return_type(descriptor))), bci);
        return;
    }
    uint32_t size = type_slots(type_of_descriptor(descriptor->text));
    bool has_object = *at == OP_getfield || *at == OP_putfield, writes = *at == OP_putstatic || *at == OP_putfield;
    replace(stack, has_object + (writes ? size : 0), writes ? 0 : size, bci);
}

static void apply(Stack *stack, const Method *method, uint32_t bci) {
    const uint8_t *at = method->info->code + bci;
    Opcode opcode = bytecode_opcode(at);
    const OpcodeInfo *info = &opcode_info[opcode];
    switch (opcode) {
    case OP_checkcast: break;
    case OP_pop:
    case OP_pop2: replace(stack, 1U + opcode - OP_pop, 0, bci); break;
    case OP_dup ... OP_dup2_x2: duplicate(stack, 1U + (opcode - OP_dup) / 3, (opcode - OP_dup) % 3); break;
    case OP_swap:
        duplicate(stack, 1, 1);
        replace(stack, 1, 0, bci);
        break;
    case OP_ldc:
    case OP_ldc_w:
    case OP_jsr:
    case OP_jsr_w: replace(stack, 0, 1, bci); break;
    case OP_ldc2_w: replace(stack, 0, 2, bci); break;
    case OP_multianewarray: replace(stack, at[3], 1, bci); break;
    case OP_getstatic ... OP_invokedynamic: apply_member(stack, method->holder->file, at, bci); break;
    default: replace(stack, slots_of(info->pops, sizeof info->pops), slots_of(info->pushes, sizeof info->pushes), bci);
    }
    if ((info->flags & OPF_STORE) && opcode != OP_iinc && bytecode_local(at) < TRACKED_LOCALS)
        stack->assigned |= (uint64_t)(slots_of(info->pops, sizeof info->pops) == 2 ? 3 : 1) << bytecode_local(at);
}

static void step(OperandOrigins *o, uint32_t bci, Stack *stack) {
    const uint8_t *code = o->method->info->code;
    memcpy(stack, o->before[bci], stack_bytes(o->before[bci]->height));
    apply(stack, o->method, bci);
    if (stack->height > o->method->info->max_stack) return;  // Code that was not verified.
    Opcode opcode = bytecode_opcode(code + bci);
    uint16_t flags = opcode_info[opcode].flags;
    if (opcode == OP_jsr || opcode == OP_jsr_w) {
        flow_to(o, bci + bytecode_length(code, bci), o->before[bci]);
    } else if (!(flags & OPF_ENDS_BLOCK)) {
        flow_to(o, bci + bytecode_length(code, bci), stack);
    }
    if (flags & OPF_BRANCH) flow_to(o, bytecode_branch_target(code, bci), stack);
    if (flags & OPF_SWITCH) {
        Switch cases = bytecode_switch(code, bci);
        flow_to(o, (int64_t)bci + cases.default_offset, stack);
        for (size_t i = 0; i < cases.count; i++) flow_to(o, (int64_t)bci + switch_offset(&cases, i), stack);
    }
}

const OperandOrigins *operand_origins_find(Arena *arena, const Method *method, uint32_t bci) {
    const MethodInfo *info = method->info;
    OperandOrigins *o = ARENA_NEW(arena, OperandOrigins);
    *o = (OperandOrigins){arena, method, .before = ARENA_ARRAY(arena, Stack *, info->code_length)};
    Stack *stack = arena_allocate(arena, stack_bytes(info->max_stack + MAX_SHUFFLE_GROWTH));
    flow_to(o, 0, stack);
    replace(stack, 0, 1, ORIGIN_UNKNOWN);
    for (uint32_t i = 0; i < info->handler_count; i++) flow_to(o, info->handlers[i].handler, stack);
    do {
        o->grew = false;
        for (uint32_t at = 0; at < info->code_length && o->total_slots < MAX_TOTAL_SLOTS;
             at += bytecode_length(info->code, at)) {
            if (at == bci && o->before[at]) return o;
            if (o->before[at]) step(o, at, stack);
        }
    } while (o->grew);
    return o;
}

uint32_t operand_origin(const OperandOrigins *origins, uint32_t bci, uint32_t depth) {
    const Stack *stack = origins->before[bci];
    return stack && depth < stack->height ? stack->origins[stack->height - 1 - depth] : ORIGIN_UNKNOWN;
}

bool local_was_assigned(const OperandOrigins *origins, uint32_t bci, uint32_t local) {
    return local >= TRACKED_LOCALS || (origins->before[bci]->assigned >> local & 1);
}
