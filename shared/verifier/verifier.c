// Checks each method in one pass over its code, once the static constraints (JVMS 4.9.1) have made that safe.
#include "verifier/checker.h"

enum { VARIABLE_ENTRY_BYTES = 10 };

static bool switch_fits(const uint8_t *code, uint32_t bci, uint32_t code_length) {
    bool is_table = code[bci] == OP_tableswitch;
    size_t operands = align_up(bci + 1, 4), cases = operands + (is_table ? 12 : 8);
    if (cases > code_length) return false;
    int64_t count = (int32_t)read_u32(code + cases - 4);
    if (is_table) count += 1 - (int64_t)(int32_t)read_u32(code + operands + 4);
    return count >= is_table && (int64_t)cases + count * (is_table ? 4 : 8) <= code_length;
}

static bool can_be_widened(uint8_t opcode) {
    return opcode == OP_ret || ((opcode_info[opcode].flags & (OPF_LOAD | OPF_STORE)) && opcode_info[opcode].length > 1);
}

// The length of the instruction at `bci`, or 0 if there is no whole one.
static uint32_t instruction_length(const MethodInfo *method, uint32_t bci) {
    const uint8_t *code = method->code;
    const OpcodeInfo *info = &opcode_info[code[bci]];
    if (!info->name) return 0;
    if (code[bci] == OP_wide && (bci + 1 == method->code_length || !can_be_widened(code[bci + 1]))) return 0;
    if ((info->flags & OPF_SWITCH) && !switch_fits(code, bci, method->code_length)) return 0;
    uint32_t length = bytecode_length(code, bci);
    return bci + length <= method->code_length ? length : 0;
}

// The end of the code counts as the start of an instruction, because a range may stop there.
static void mark_instructions(Checker *c) {
    c->marks = ARENA_ARRAY(&c->method_arena, CodeMark, c->method->code_length + 1);
    for (c->bci = 0; c->bci < c->method->code_length;) {
        uint32_t length = instruction_length(c->method, c->bci);
        if (!length) {
            reject(c, BAD_CODE, "Bad instruction");
            return;
        }
        c->marks[c->bci].starts_instruction = true;
        c->bci += length;
    }
    c->marks[c->bci].starts_instruction = true;
    c->bci = 0;
}

static void check_boundary(Checker *c, uint32_t bci, const char *what, uint32_t shown) {
    if (!c->marks[bci].starts_instruction) reject_format(c, true, "Illegal %s %u", what, shown);
}

static VType caught_type(const Checker *c, const ExceptionHandler *handler) {
    return handler->catch_type ? vtype_named(constant_symbol(c->file, handler->catch_type))
                               : VTYPE("java/lang/Throwable");
}

static void check_handler_table(Checker *c) {
    for (uint32_t i = 0; i < c->method->handler_count && checker_ok(c); i++) {
        const ExceptionHandler *handler = &c->method->handlers[i];
        check_boundary(c, handler->start, "exception table start_pc", handler->start);
        check_boundary(c, handler->end, "exception table end_pc", handler->end);
        check_boundary(c, handler->handler, "exception table handler_pc", handler->handler);
        VType caught = caught_type(c, handler), throwable = VTYPE("java/lang/Throwable");
        if (is_assignable(c, caught, throwable)) continue;
        c->bci = handler->handler;
        reject(c, reason_mismatch(c, caught, throwable),
               "Catch type is not a subclass of Throwable in exception handler %u", handler->handler);
    }
}

static void check_variable_tables(Checker *c) {
    for (AttributeCursor each = attributes_of(c->method->code_attributes); attributes_next(c->file, &each);) {
        if (each.name != SYMBOL("LocalVariableTable")) continue;
        for (size_t at = 2; at < each.body.length; at += VARIABLE_ENTRY_BYTES) {
            uint32_t start = read_u16(each.body.data + at), length = read_u16(each.body.data + at + 2);
            check_boundary(c, start, "local variable table start_pc", start);
            check_boundary(c, start + length, "local variable table length", length);
        }
    }
}

static void enter_method(Checker *c) {
    const MethodInfo *method = c->method;
    VType *slots = ARENA_ARRAY(&c->method_arena, VType, method->max_locals + method->max_stack);
    c->state = (TypeState){.locals = slots, .stack = slots + method->max_locals};
    if (!(method->access & ACC_STATIC)) {
        c->state.this_is_uninitialized = method->name == SYMBOL("<init>") && c->file->super_name;
        local_store(c, 0, c->state.this_is_uninitialized ? VT_UNINITIALIZED_THIS : c->this_type);
    }
    const Prototype *prototype = prototype_new(&c->method_arena, method->descriptor);
    for (uint32_t i = 0; i < prototype->parameter_count; i++)
        local_store(c, c->state.local_count, prototype->parameters[i]);
    c->return_type = prototype->result;
}

// `checked` has, for each handler, the version of the variables that it is known to accept.
static void check_handlers(Checker *c, uint32_t *checked, bool this_is_uninitialized) {
    for (uint32_t i = 0; i < c->method->handler_count && checker_ok(c); i++) {
        const ExceptionHandler *handler = &c->method->handlers[i];
        if (c->bci < handler->start || c->bci >= handler->end || checked[i] == c->locals_version) continue;
        checked[i] = c->locals_version;
        if (!c->method->max_stack) stack_has_room(c, 1);
        VType caught = caught_type(c, handler);
        TypeState thrown = {c->state.locals, &caught, c->state.local_count, 1, this_is_uninitialized};
        const TypeState *frame = stack_map_at(c, handler->handler);
        const char *reason = frame ? state_mismatch(c, &thrown, frame) : NULL;
        if (!reason) continue;
        c->bci = handler->handler;
        reject(c, reason, "Stack map does not match the one at exception handler %u", handler->handler);
    }
}

// A handler sees the variables as they were before the instruction. When a constructor throws, its object is neither
// usable nor fit to be constructed again, so the handler must then accept them as they are afterwards too.
static void check_covered_instruction(Checker *c, uint32_t *checked) {
    bool this_was_uninitialized = c->state.this_is_uninitialized;
    bool may_construct = *checker_instruction(c) == OP_invokespecial;
    check_handlers(c, checked, this_was_uninitialized);
    if (checker_ok(c)) check_instruction(c);
    if (may_construct) check_handlers(c, checked, this_was_uninitialized);
}

static void enter_frame(Checker *c, bool falls_in) {
    if (!c->marks[c->bci].frame) {
        if (!falls_in) reject(c, "Expected stackmap frame at this location.", "Expecting a stack map frame");
        return;
    }
    const TypeState *frame = stack_map_at(c, c->bci);
    const char *reason = falls_in ? state_mismatch(c, &c->state, frame) : NULL;
    if (reason) reject(c, reason, "Instruction type does not match stack map");
    state_set(c, frame);
}

static void check_code(Checker *c) {
    const MethodInfo *method = c->method;
    uint32_t *checked = ARENA_ARRAY(&c->method_arena, uint32_t, method->handler_count);
    bool falls_in = true;
    for (uint32_t bci = 0; bci < method->code_length && checker_ok(c); bci += bytecode_length(method->code, bci)) {
        c->bci = bci;
        enter_frame(c, falls_in);
        check_covered_instruction(c, checked);
        falls_in = !(opcode_info[method->code[bci]].flags & OPF_ENDS_BLOCK);
    }
    c->bci = method->code_length;
    if (falls_in) reject(c, BAD_CODE, "Control flow falls through code end");
}

static void check_method(Checker *c, const MethodInfo *method) {
    static void (*const steps[])(Checker *) = {
        mark_instructions, check_handler_table, check_variable_tables, enter_method, stack_map_read, check_code,
    };
    c->method = method;
    c->locals_version = 1;
    for (size_t i = 0; i < COUNT_OF(steps) && checker_ok(c); i++) steps[i](c);
    arena_free(&c->method_arena);
}

VerifyResult verify_class(const ClassFile *file, const VerifierHost *host, ClassError *error) {
    Checker c = {.file = file, .host = host, .error = error, .this_type = vtype_named(file->name)};
    c.prototypes = ARENA_ARRAY(&c.class_arena, const Prototype *, file->constant_count);
    for (uint32_t i = 0; i < file->method_count && checker_ok(&c); i++) {
        if (file->methods[i].code) check_method(&c, &file->methods[i]);
    }
    arena_free(&c.class_arena);
    return c.result;
}
