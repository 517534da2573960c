// Capstone decodes the instructions; the notes say what their addresses stand for, and which line each call is from.
#include "builder/classes.h"
#include "client/inspector/inspector.h"
#include "compiler/runtime_calls.h"
#include "compiler/safepoint_map.h"

#include <capstone/capstone.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef enum Meaning { MEANS_CLASS, MEANS_STATE, MEANS_METHODS } Meaning;

typedef struct Landmark {
    Narrow start, size;
    Narrow klass;
    Meaning meaning;
} Landmark;

static VECTOR(Landmark) landmarks;

static int by_start(const void *one, const void *other) {
    const Landmark *a = one, *b = other;
    return (a->start > b->start) - (a->start < b->start);
}

static int by_containing(const void *address, const void *item) {
    const Landmark *landmark = item;
    uint64_t wanted = *(const uint64_t *)address;
    return wanted < landmark->start ? -1 : wanted >= landmark->start + landmark->size;
}

static void find_landmarks(void) {
    EACH_CLASS (klass) {
        VECTOR_PUSH(&inspector_arena, &landmarks, (Landmark){narrow(klass), 1, narrow(klass), MEANS_CLASS});
        if (!klass->file) continue;
        VECTOR_PUSH(&inspector_arena, &landmarks, (Landmark){narrow(klass->state), 1, narrow(klass), MEANS_STATE});
        if (klass->method_count)
            VECTOR_PUSH(
                &inspector_arena, &landmarks,
                (Landmark){narrow(klass->methods), klass->method_count * sizeof(Method), narrow(klass), MEANS_METHODS});
    }
    if (landmarks.count) qsort(landmarks.items, landmarks.count, sizeof(Landmark), by_start);
}

static const char *short_name(const Method *method) {
    return FORMAT("%s.%s", class_external_name(&inspector_arena, method->holder), method->name->text);
}

// Or NULL.
static const char *name_of_address(uint64_t address) {
    if (address >= RUNTIME_TABLE_BASE && address < RUNTIME_TABLE_BASE + RUNTIME_CALL_COUNT * sizeof(uintptr_t))
        return FORMAT("runtime %s", runtime_call_info[(address - RUNTIME_TABLE_BASE) / sizeof(uintptr_t)].name);
    if (address >= STUBS_BASE && address < STUBS_END) return "stub";
    if (!landmarks.count) find_landmarks();
    const Landmark *found =
        landmarks.count ? bsearch(&address, landmarks.items, landmarks.count, sizeof(Landmark), by_containing) : NULL;
    if (!found) return NULL;
    const Class *klass = widen(found->klass);
    if (found->meaning == MEANS_METHODS) return short_name(&klass->methods[(address - found->start) / sizeof(Method)]);
    return FORMAT("%s %s", found->meaning == MEANS_CLASS ? "class" : "state of",
                  class_external_name(&inspector_arena, klass));
}

static const char *name_of_operands(const cs_insn *instruction) {
    const cs_x86 *x86 = &instruction->detail->x86;
    for (const cs_x86_op *operand = x86->operands; operand < x86->operands + x86->op_count; operand++) {
        uint64_t address = operand->type == X86_OP_IMM ? (uint64_t)operand->imm : 0;
        if (operand->type == X86_OP_MEM)
            address = (uint64_t)operand->mem.disp +
                      (operand->mem.base == X86_REG_RIP ? instruction->address + instruction->size : 0);
        const char *name = address >= STUBS_BASE ? name_of_address(address) : NULL;
        if (name) return name;
    }
    return "";
}

static const char *place_in_source(const Code *code, uintptr_t return_address) {
    const uint8_t *map = safepoint_find(code, return_address);
    if (!map || safepoint_read(map).scope == NO_SCOPE) return "";
    Scope scope = scope_read(code, safepoint_read(map).scope);
    int32_t line = classfile_line_number(scope.method->holder->file, scope.method->info, scope.bci);
    const char *place = line < 0 ? FORMAT("bci %u", scope.bci) : FORMAT("line %d", line);
    return scope.caller == NO_SCOPE ? place : FORMAT("%s of %s", place, short_name(scope.method));
}

static json_t *describe_instruction(const Code *code, const cs_insn *instruction) {
    const char *name = instruction->id ? name_of_operands(instruction) : "";
    const char *place = place_in_source(code, instruction->address + instruction->size);
    const char *text = FORMAT("%s%s%s", instruction->mnemonic, *instruction->op_str ? " " : "", instruction->op_str);
    return json_pack("{ss ss so}", "address", FORMAT("0x%" PRIx64, instruction->address), "instruction", text, "note",
                     json_from_java(FORMAT("%s%s%s", name, *name && *place ? ", " : "", place)));
}

json_t *machine_code_describe(const Code *code) {
    csh decoder;
    CHECK(cs_open(CS_ARCH_X86, CS_MODE_64, &decoder) == CS_ERR_OK);
    cs_option(decoder, CS_OPT_DETAIL, CS_OPT_ON);
    cs_option(decoder, CS_OPT_SKIPDATA, CS_OPT_ON);  // Constants and jump tables follow the instructions.
    cs_insn *instructions = NULL;
    size_t count = cs_disasm(decoder, code->start, code->size, (uintptr_t)code->start, 0, &instructions);
    json_t *rows = json_array();
    for (size_t i = 0; i < count; i++) json_array_append_new(rows, describe_instruction(code, &instructions[i]));
    cs_free(instructions, count);
    cs_close(&decoder);
    return rows;
}
