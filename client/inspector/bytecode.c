#include "classfile/bytecode.h"
#include "client/inspector/inspector.h"

// An entry of a LocalVariableTable (JVMS 4.7.13).
typedef struct Variable {
    uint32_t from, to, slot;
    const Symbol *name, *descriptor;
} Variable;

typedef VECTOR(Variable) Variables;

static Variables variables_of(const Method *method) {
    enum { ENTRY_BYTES = 10 };
    const ClassFile *file = method->holder->file;
    Attribute table = attribute_find(file, method->info->code_attributes, SYMBOL("LocalVariableTable"));
    Variables variables = {0};
    for (size_t offset = 2; offset + ENTRY_BYTES <= table.length; offset += ENTRY_BYTES) {
        const uint8_t *at = table.data + offset;
        VECTOR_PUSH(&inspector_arena, &variables,
                    (Variable){read_u16(at), (uint32_t)read_u16(at) + read_u16(at + 2), read_u16(at + 8),
                               constant_symbol(file, read_u16(at + 4)), constant_symbol(file, read_u16(at + 6))});
    }
    return variables;
}

// The variable that a store fills comes into scope only after it.
static const char *variable_text(const Variables *variables, const uint8_t *code, uint32_t bci) {
    uint32_t slot = bytecode_local(code + bci), length = bytecode_length(code, bci);
    const char *number = length > 1 ? FORMAT("%u", slot) : "";
    VECTOR_EACH (variable, variables) {
        if (variable->slot == slot && variable->from <= bci + length && bci < variable->to)
            return FORMAT("%s%s(%s)", number, *number ? " " : "", variable->name->text);
    }
    return number;
}

static const char *switch_text(const uint8_t *code, uint32_t bci) {
    Switch cases = bytecode_switch(code, bci);
    char *text = NULL;
    size_t size = 0;
    FILE *out = checked_allocation(open_memstream(&text, &size));
    for (size_t i = 0; i < cases.count; i++)
        fprintf(out, "%d: %d, ", switch_key(&cases, i), (int32_t)bci + switch_offset(&cases, i));
    fprintf(out, "default: %d", (int32_t)bci + cases.default_offset);
    fclose(out);
    AUTO_FREE char *whole = text;
    return FORMAT("%s", whole);
}

static bool names_constant(Opcode opcode) {
    return opcode == OP_ldc_w || opcode == OP_ldc2_w || (opcode >= OP_getstatic && opcode <= OP_new) ||
           opcode == OP_anewarray || opcode == OP_checkcast || opcode == OP_instanceof || opcode == OP_multianewarray;
}

static const char *operands_text(const Method *method, const Variables *variables, uint32_t bci) {
    const uint8_t *code = method->info->code, *at = code + bci;
    Opcode opcode = bytecode_opcode(at);
    uint16_t flags = opcode_info[opcode].flags;
    if (opcode == OP_iinc)
        return FORMAT("%s by %d", variable_text(variables, code, bci),
                      *at == OP_wide ? (int16_t)read_u16(at + 4) : (int8_t)at[2]);
    if (flags & (OPF_LOAD | OPF_STORE) || opcode == OP_ret) return variable_text(variables, code, bci);
    if (flags & OPF_BRANCH) return FORMAT("%d", bytecode_branch_target(code, bci));
    if (flags & OPF_SWITCH) return switch_text(code, bci);
    if (opcode == OP_bipush) return FORMAT("%d", (int8_t)at[1]);
    if (opcode == OP_sipush) return FORMAT("%d", (int16_t)read_u16(at + 1));
    if (opcode == OP_newarray) return type_name(type_of_array_code(at[1]));
    if (opcode != OP_ldc && !names_constant(opcode)) return "";
    uint32_t index = opcode == OP_ldc ? at[1] : read_u16(at + 1);
    const char *dimensions = opcode == OP_multianewarray ? FORMAT(", %d dimensions", at[3]) : "";
    return FORMAT("#%u %s%s", index, constant_text(method->holder->file, index), dimensions);
}

static json_t *describe_instructions(const Method *method, const Variables *variables) {
    const MethodInfo *info = method->info;
    json_t *rows = json_array();
    for (uint32_t bci = 0; bci < info->code_length; bci += bytecode_length(info->code, bci)) {
        int32_t line = classfile_line_number(method->holder->file, info, bci);
        json_array_append_new(rows, json_pack("{si so ss so}", "bci", bci, "line",
                                              line < 0 ? json_null() : json_integer(line), "opcode",
                                              opcode_info[bytecode_opcode(info->code + bci)].name, "operands",
                                              json_from_java(operands_text(method, variables, bci))));
    }
    return rows;
}

static json_t *describe_variables(const Variables *variables) {
    json_t *rows = json_array();
    VECTOR_EACH (variable, variables) {
        const char *text = FORMAT("%s %s", descriptor_external_type(&inspector_arena, variable->descriptor->text),
                                  variable->name->text);
        json_array_append_new(rows, json_pack("{si si si so}", "slot", variable->slot, "from", variable->from, "to",
                                              variable->to, "variable", json_from_java(text)));
    }
    return rows;
}

static json_t *describe_handlers(const Method *method) {
    json_t *rows = json_array();
    for (uint32_t i = 0; i < method->info->handler_count; i++) {
        ExceptionHandler handler = method->info->handlers[i];
        const char *type = handler.catch_type ? constant_text(method->holder->file, handler.catch_type) : "anything";
        json_array_append_new(rows, json_pack("{si si si so}", "from", handler.start, "to", handler.end, "handler",
                                              handler.handler, "catches", json_from_java(type)));
    }
    return rows;
}

// Only the verifier makes sure that instructions can be decoded.
void bytecode_describe(json_t *description, const Method *method) {
    if (!method->holder->verified) return;
    Variables variables = variables_of(method);
    json_object_set_new(description, "bytecode", describe_instructions(method, &variables));
    json_object_set_new(description, "locals", describe_variables(&variables));
    json_object_set_new(description, "handlers", describe_handlers(method));
}
