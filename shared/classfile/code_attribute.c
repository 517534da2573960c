// The Code attribute and its debugging tables (JVMS 4.7.3, 4.7.12 to 4.7.14). The bytecode is the verifier's business.
#include "classfile/parser.h"

enum { HANDLER_BYTES = 8, LINE_BYTES = 4, VARIABLE_BYTES = 10 };

static bool parse_handler(Parser *p, const MethodInfo *method, const uint8_t *at, ExceptionHandler *handler) {
    *handler = (ExceptionHandler){read_u16(at), read_u16(at + 2), read_u16(at + 4), read_u16(at + 6)};
    if (handler->start >= handler->end || handler->end > method->code_length)
        return parser_reject(p, "Illegal exception table range");
    if (handler->handler >= method->code_length) return parser_reject(p, "Illegal exception table handler");
    if (handler->catch_type && constant_tag(p->file, handler->catch_type) != CONSTANT_CLASS)
        return parser_reject(p, "Catch type in exception table has bad constant type");
    return true;
}

static bool parse_handlers(Parser *p, MethodInfo *method) {
    size_t count = method->handler_count = parser_u16(p);
    const uint8_t *table = parser_take(p, count * HANDLER_BYTES);
    if (!table || !count) return parser_ok(p);
    ExceptionHandler *handlers = ARENA_ARRAY(p->arena, ExceptionHandler, count);
    method->handlers = handlers;
    for (size_t i = 0; i < count; i++) {
        if (!parse_handler(p, method, table + i * HANDLER_BYTES, &handlers[i])) return false;
    }
    return true;
}

bool parse_code(Parser *p, MethodInfo *method) {
    if (method->access & (ACC_NATIVE | ACC_ABSTRACT))
        return parser_reject(p, "Code attribute in native or abstract methods");
    method->max_stack = parser_u16(p);
    method->max_locals = parser_u16(p);
    uint32_t length = parser_u32(p);
    if (argument_slots(method) > method->max_locals) return parser_reject(p, "Arguments can't fit into locals");
    if (length == 0 || length > UINT16_MAX) return parser_reject(p, "Invalid method Code length %u", length);
    method->code_length = (uint16_t)length;
    method->code = parser_take(p, length);
    return method->code && parse_handlers(p, method) && parse_code_attributes(p, method);
}

static bool is_table_of(Attribute body, size_t entry_bytes) {
    return body.length >= 2 && body.length == 2 + read_u16(body.data) * entry_bytes;
}

bool check_line_numbers(Parser *p, const MethodInfo *method, Attribute body) {
    if (!is_table_of(body, LINE_BYTES)) return parser_reject(p, "LineNumberTable attribute has wrong length");
    if (p->how->skip_name_checks) return true;
    for (size_t at = 2; at < body.length; at += LINE_BYTES) {
        if (read_u16(body.data + at) >= method->code_length) return parser_reject(p, "Invalid pc in LineNumberTable");
    }
    return true;
}

// As in `java`, the first entry that starts at `bci` wins, and otherwise the last of the nearest before it.
int32_t classfile_line_number(const ClassFile *file, const MethodInfo *method, uint32_t bci) {
    int32_t line = -1;
    uint32_t nearest = 0;
    for (AttributeCursor each = attributes_of(method->code_attributes); attributes_next(file, &each);) {
        if (each.name != SYMBOL("LineNumberTable")) continue;
        for (size_t at = 2; at < each.body.length; at += LINE_BYTES) {
            uint32_t start = read_u16(each.body.data + at);
            if (start > bci || start < nearest) continue;
            nearest = start;
            line = read_u16(each.body.data + at + 2);
            if (start == bci) return line;
        }
    }
    return line;
}

static const char *variable_table_name(bool is_generic) {
    return is_generic ? "LocalVariableTypeTable" : "LocalVariableTable";
}

static bool check_variable(Parser *p, const MethodInfo *method, const uint8_t *entry, bool is_generic) {
    const ClassFile *file = p->file;
    const char *table = variable_table_name(is_generic);
    uint32_t start = read_u16(entry), length = read_u16(entry + 2), slot = read_u16(entry + 8);
    uint32_t name = read_u16(entry + 4), type = read_u16(entry + 6), slots = 1;
    if (start >= method->code_length) return parser_reject(p, "Invalid start_pc %u in %s", start, table);
    if (start + length > method->code_length) return parser_reject(p, "Invalid length %u in %s", length, table);
    if (constant_tag(file, name) != CONSTANT_UTF8)
        return parser_reject(p, "Name index %u in %s has bad constant type", name, table);
    if (constant_tag(file, type) != CONSTANT_UTF8)
        return parser_reject(p, "Signature index %u in %s has bad constant type", type, table);
    if (is_generic) {
        if (!check_field_name(p, constant_symbol(file, name))) return false;
    } else {
        if (!check_field(p, constant_symbol(file, name), constant_symbol(file, type))) return false;
        slots = type_slots(type_of_descriptor(constant_symbol(file, type)->text));
    }
    return slot + slots <= method->max_locals || parser_reject(p, "Invalid index %u in %s", slot, table);
}

bool check_variable_table(Parser *p, const MethodInfo *method, Attribute body, bool is_generic) {
    if (!is_table_of(body, VARIABLE_BYTES))
        return parser_reject(p, "%s has wrong length", variable_table_name(is_generic));
    if (p->how->skip_name_checks) return true;
    for (size_t at = 2; at < body.length; at += VARIABLE_BYTES) {
        if (!check_variable(p, method, body.data + at, is_generic)) return false;
    }
    return true;
}

static uint32_t count_variables(const ClassFile *file, const MethodInfo *method, const Symbol *table) {
    uint32_t count = 0;
    for (AttributeCursor each = attributes_of(method->code_attributes); attributes_next(file, &each);)
        count += each.name == table ? read_u16(each.body.data) : 0;
    return count;
}

// Puts the entries of all tables called `table` in `seen`. Each must be new, and be among `declared` if that is given.
static bool collect_variables(Parser *p, const MethodInfo *method, const Symbol *table, KeySet *seen,
                              const KeySet *declared) {
    *seen = key_set_new(p, count_variables(p->file, method, table));
    for (AttributeCursor each = attributes_of(method->code_attributes); attributes_next(p->file, &each);) {
        for (size_t at = 2; each.name == table && at < each.body.length; at += VARIABLE_BYTES) {
            const uint8_t *entry = each.body.data + at;
            uint64_t key = (read_u64(entry) & ~(uint64_t)UINT16_MAX) | read_u16(entry + 8);  // All but its type.
            const char *name = constant_symbol(p->file, read_u16(entry + 4))->text;
            if (declared && !key_set_has(declared, key))
                return parser_fail(p, "LVTT entry for '%s' in class file %s does not match any LVT entry", name,
                                   p->class_name);
            if (!key_set_add(seen, key))
                return parser_reject(p, "Duplicated %s attribute entry for '%s'", table->text, name);
        }
    }
    return true;
}

bool check_variables_agree(Parser *p, const MethodInfo *method) {
    if (p->how->skip_name_checks || p->file->major_version < JAVA_5) return true;
    const Symbol *plain = SYMBOL("LocalVariableTable");
    if (!count_variables(p->file, method, plain)) return true;
    KeySet declared, generic;
    return collect_variables(p, method, plain, &declared, NULL) &&
           collect_variables(p, method, SYMBOL("LocalVariableTypeTable"), &generic, &declared);
}
