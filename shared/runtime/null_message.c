#include "runtime/null_message.h"

#include "classfile/bytecode.h"
#include "runtime/operand_origins.h"
#include <stdio.h>
#include <string.h>

enum { MAX_DETAIL = 5 };  // How many fields and array elements deep an expression is spelled out.

typedef struct Writer {
    FILE *out;
    const Method *method;
    const ClassFile *file;
    const uint8_t *code;
    const OperandOrigins *origins;
} Writer;

// Dotted, with Object and String (and whatever else starts like them) unqualified.
static void write_class_name(const Writer *w, const char *name, size_t length) {
    static const char package[] = "java/lang/";
    size_t start = 0;
    if (strncmp(name, "java/lang/Object", 16) == 0 || strncmp(name, "java/lang/String", 16) == 0)
        start = sizeof package - 1;
    for (size_t i = start; i < length; i++) fputc(name[i] == '/' ? '.' : name[i], w->out);
}

static void write_type(const Writer *w, const char *type) {
    size_t dimensions = strspn(type, "[");
    const char *element = type + dimensions;
    if (*element == 'L') {
        write_class_name(w, element + 1, strcspn(element + 1, ";"));
    } else {
        fputs(type_name((BasicType)*element), w->out);
    }
    while (dimensions--) fputs("[]", w->out);
}

static uint32_t member_index(const Writer *w, uint32_t bci) { return read_u16(w->code + bci + 1); }

static const char *member_name(const Writer *w, uint32_t bci) {
    return constant_member_name(w->file, member_index(w, bci))->text;
}

static void write_qualified_member(const Writer *w, uint32_t bci) {
    const Symbol *owner = constant_symbol(w->file, w->file->constants[member_index(w, bci)].member.owner);
    write_class_name(w, owner->text, owner->length);
    fprintf(w->out, ".%s", member_name(w, bci));
}

static void write_method(const Writer *w, uint32_t bci) {
    write_qualified_member(w, bci);
    const char *first = constant_member_descriptor(w->file, member_index(w, bci))->text + 1;
    fputc('(', w->out);
    for (const char *type = first; *type != ')'; type = descriptor_skip(type)) {
        if (type != first) fputs(", ", w->out);
        write_type(w, type);
    }
    fputc(')', w->out);
}

// The name that the LocalVariableTable gives, or NULL.
static const char *variable_name(const Writer *w, uint32_t bci, uint32_t local) {
    enum { ENTRY_BYTES = 10 };
    Attribute table = attribute_find(w->file, w->method->info->code_attributes, SYMBOL("LocalVariableTable"));
    for (size_t at = 2; at + ENTRY_BYTES <= table.length; at += ENTRY_BYTES) {
        const uint8_t *entry = table.data + at;
        uint32_t start = read_u16(entry), name = read_u16(entry + 4);
        if (read_u16(entry + 8) == local && bci >= start && bci <= start + read_u16(entry + 2) &&
            constant_tag(w->file, name) == CONSTANT_UTF8)
            return constant_symbol(w->file, name)->text;
    }
    return NULL;
}

static void write_variable(const Writer *w, uint32_t load_bci, uint32_t use_bci) {
    uint32_t local = bytecode_local(w->code + load_bci);
    const char *name = variable_name(w, load_bci, local);
    bool has_receiver = !(w->method->access & ACC_STATIC);
    bool is_parameter = local < w->method->argument_slots && !local_was_assigned(w->origins, use_bci, local);
    if (name || (is_parameter && has_receiver && local == 0)) {
        fputs(name ? name : "this", w->out);
    } else if (is_parameter) {
        uint32_t number = 0;
        for (uint32_t slot = 0; slot <= local; number++) slot += type_slots((BasicType)w->method->shape->text[number]);
        fprintf(w->out, "<parameter%u>", number - has_receiver);
    } else {
        fprintf(w->out, "<local%u>", local);
    }
}

static bool is_call(Opcode opcode) { return opcode >= OP_invokevirtual && opcode <= OP_invokeinterface; }

// Writes the expression behind the operand `depth` slots below the top at `bci`. Returns false, having written
// nothing, if that cannot be told.
static bool write_operand(const Writer *w, uint32_t bci, uint32_t depth, int detail) {
    uint32_t origin = operand_origin(w->origins, bci, depth);
    if (detail == 0 || origin == ORIGIN_UNKNOWN) return false;
    const uint8_t *at = w->code + origin;
    switch (bytecode_opcode(at)) {
    case OP_iload:
    case OP_aload:
    case OP_iload_0 ... OP_iload_3:
    case OP_aload_0 ... OP_aload_3: write_variable(w, origin, bci); break;
    case OP_aconst_null: fputs("null", w->out); break;
    case OP_iconst_m1 ... OP_iconst_5: fprintf(w->out, "%d", *at - OP_iconst_0); break;
    case OP_bipush: fprintf(w->out, "%d", (int8_t)at[1]); break;
    case OP_sipush: fprintf(w->out, "%d", (int16_t)read_u16(at + 1)); break;
    case OP_iaload:
    case OP_aaload:
        if (!write_operand(w, origin, 1, detail - 1)) fputs("<array>", w->out);
        fputc('[', w->out);
        if (!write_operand(w, origin, 0, detail)) fputs("...", w->out);
        fputc(']', w->out);
        break;
    case OP_getstatic: write_qualified_member(w, origin); break;
    case OP_getfield:
        if (write_operand(w, origin, 0, detail - 1)) fputc('.', w->out);
        fputs(member_name(w, origin), w->out);
        break;
    case OP_invokevirtual ... OP_invokeinterface: write_method(w, origin); break;
    default: return false;
    }
    return true;
}

enum { NEVER_NULL = -1 };

// Writes what the instruction failed to do, and returns how far below the top of the stack its null operand lies.
static int32_t write_action(const Writer *w, uint32_t bci) {
    static const char elements[][16] = {"int", "long", "float", "double", "object", "byte/boolean", "char", "short"};
    Opcode opcode = (Opcode)w->code[bci];
    switch (opcode) {
    case OP_iaload ... OP_saload: fprintf(w->out, "Cannot load from %s array", elements[opcode - OP_iaload]); return 1;
    case OP_iastore ... OP_sastore:
        fprintf(w->out, "Cannot store to %s array", elements[opcode - OP_iastore]);
        return opcode == OP_lastore || opcode == OP_dastore ? 3 : 2;
    case OP_arraylength: fputs("Cannot read the array length", w->out); return 0;
    case OP_athrow: fputs("Cannot throw exception", w->out); return 0;
    case OP_monitorenter: fputs("Cannot enter synchronized block", w->out); return 0;
    case OP_monitorexit: fputs("Cannot exit synchronized block", w->out); return 0;
    case OP_getfield: fprintf(w->out, "Cannot read field \"%s\"", member_name(w, bci)); return 0;
    case OP_putfield:
        fprintf(w->out, "Cannot assign field \"%s\"", member_name(w, bci));
        return (int32_t)type_slots(type_of_descriptor(constant_member_descriptor(w->file, member_index(w, bci))->text));
    case OP_invokevirtual:
    case OP_invokespecial:
    case OP_invokeinterface:
        if (strcmp(member_name(w, bci), "<init>") == 0) return NEVER_NULL;
        fputs("Cannot invoke \"", w->out);
        write_method(w, bci);
        fputc('"', w->out);
        return (int32_t)descriptor_parameter_slots(constant_member_descriptor(w->file, member_index(w, bci)));
    default: return NEVER_NULL;
    }
}

const char *null_message(Arena *arena, const Method *method, uint32_t bci) {
    AUTO_FREE char *text = NULL;
    size_t length;
    Writer w = {checked_allocation(open_memstream(&text, &length)), method, method->holder->file, method->info->code,
                NULL};
    int32_t depth = write_action(&w, bci);
    int action_length = (int)ftell(w.out);
    if (depth != NEVER_NULL) w.origins = operand_origins_find(arena, method, bci);
    bool has_cause = w.origins && write_operand(&w, bci, (uint32_t)depth, MAX_DETAIL);
    fclose(w.out);
    if (depth == NEVER_NULL) return NULL;
    if (!has_cause) return arena_format(arena, "%s", text);
    bool returned = is_call((Opcode)w.code[operand_origin(w.origins, bci, (uint32_t)depth)]);
    return arena_format(arena, "%.*s because %s\"%s\" is null", action_length, text,
                        returned ? "the return value of " : "", text + action_length);
}
