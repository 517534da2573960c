// The attributes of a class that have a structure of their own (JVMS 4.7.6, 4.7.7, 4.7.23, 4.7.30).
#include "classfile/parser.h"

enum { INNER_CLASS_BYTES = 8, BOOTSTRAP_MIN_BYTES = 4 };

static bool is_loadable(ConstantTag tag) {
    return (tag >= CONSTANT_INTEGER && tag <= CONSTANT_STRING) ||
           (tag >= CONSTANT_METHOD_HANDLE && tag <= CONSTANT_DYNAMIC);
}

static bool reject_bootstrap_counts(Parser *p) {
    return parser_reject(p, "Invalid BootstrapMethods num_bootstrap_methods or num_bootstrap_arguments value");
}

static bool parse_bootstrap_method(Parser *p, const uint8_t *at, uint16_t *arguments, BootstrapMethod *method) {
    *method = (BootstrapMethod){read_u16(at), read_u16(at + 2), arguments};
    if (constant_tag(p->file, method->handle) != CONSTANT_METHOD_HANDLE)
        return parser_reject(p, "bootstrap_method_index %u has bad constant type", method->handle);
    for (size_t i = 0; i < method->argument_count; i++) {
        arguments[i] = read_u16(at + BOOTSTRAP_MIN_BYTES + 2 * i);
        if (!is_loadable(constant_tag(p->file, arguments[i])))
            return parser_reject(p, "argument_index %u has bad constant type", arguments[i]);
    }
    return true;
}

bool parse_bootstrap_methods(Parser *p, Attribute body) {
    if (body.length < 2) return parser_reject(p, "Invalid BootstrapMethods attribute length %zu", body.length);
    size_t count = read_u16(body.data);
    if (2 + count * BOOTSTRAP_MIN_BYTES > body.length) return reject_bootstrap_counts(p);
    size_t argument_bytes = body.length - 2 - count * BOOTSTRAP_MIN_BYTES;
    BootstrapMethod *methods = arena_allocate(p->arena, count * sizeof(BootstrapMethod) + argument_bytes);
    uint16_t *arguments = (uint16_t *)(methods + count);
    const uint8_t *at = body.data + 2;
    for (size_t i = 0; i < count; i++) {
        size_t needed = 2 * (size_t)read_u16(at + 2);
        if (needed > argument_bytes) return reject_bootstrap_counts(p);
        if (!parse_bootstrap_method(p, at, arguments, &methods[i])) return false;
        argument_bytes -= needed;
        arguments += methods[i].argument_count;
        at += BOOTSTRAP_MIN_BYTES + needed;
    }
    p->file->bootstraps = methods;
    p->file->bootstrap_count = (uint16_t)count;
    return !argument_bytes || parser_reject(p, "Bad length on BootstrapMethods");
}

static bool check_inner_class(Parser *p, const uint8_t *entry) {
    const ClassFile *file = p->file;
    uint32_t inner = read_u16(entry), outer = read_u16(entry + 2), name = read_u16(entry + 4);
    if (constant_tag(file, inner) != CONSTANT_CLASS)
        return parser_reject(p, "inner_class_info_index %u has bad constant type", inner);
    if (outer && constant_tag(file, outer) != CONSTANT_CLASS)
        return parser_reject(p, "outer_class_info_index %u has bad constant type", outer);
    if (outer && constant_symbol(file, outer)->text[0] == '[') return parser_reject(p, "Outer class is an array class");
    if (name && constant_tag(file, name) != CONSTANT_UTF8)
        return parser_reject(p, "inner_name_index %u has bad constant type", name);
    if (inner == outer) return parser_reject(p, "Class is both outer and inner class");
    uint16_t access = read_u16(entry + 6);
    return check_class_flags(p, &access, true);
}

// Before Java 5, duplicates and bytes after the entries are let pass.
bool check_inner_classes(Parser *p, Attribute body) {
    bool is_strict = p->file->major_version >= JAVA_5;
    uint32_t count = body.length >= 2 ? read_u16(body.data) : 0;
    size_t end = 2 + (size_t)count * INNER_CLASS_BYTES;
    if (end > body.length || (is_strict && end < body.length))
        return parser_reject(p, "Wrong InnerClasses attribute length");
    KeySet seen = key_set_new(p, count);
    for (size_t at = 2; at < end; at += INNER_CLASS_BYTES) {
        if (!check_inner_class(p, body.data + at)) return false;
        if (!key_set_add(&seen, read_u64(body.data + at)) && is_strict)
            return parser_reject(p, "Duplicate entry in InnerClasses attribute");
    }
    return true;
}

bool check_enclosing_method(Parser *p, Attribute body) {
    if (body.length != 4) return parser_reject(p, "Wrong EnclosingMethod attribute length %zu", body.length);
    uint32_t klass = read_u16(body.data), method = read_u16(body.data + 2);
    if (constant_tag(p->file, klass) != CONSTANT_CLASS)
        return parser_reject(p, "Invalid %sclass index in EnclosingMethod attribute", klass ? "or out-of-bounds " : "");
    return !method || constant_tag(p->file, method) == CONSTANT_NAME_AND_TYPE ||
           parser_reject(p, "Invalid or out-of-bounds method index in EnclosingMethod attribute");
}

bool check_record(Parser *p) {
    const ClassFile *file = p->file;
    for (uint32_t count = parser_u16(p); count; count--) {
        uint32_t name = parser_u16(p), descriptor = parser_u16(p);
        if (constant_tag(file, name) != CONSTANT_UTF8)
            return parser_reject(p, "Invalid constant pool index %u for name in Record attribute", name);
        if (constant_tag(file, descriptor) != CONSTANT_UTF8)
            return parser_reject(p, "Invalid constant pool index %u for descriptor in Record attribute", descriptor);
        if (!check_field(p, constant_symbol(file, name), constant_symbol(file, descriptor))) return false;
        if (!parse_component_attributes(p)) return false;
    }
    return parser_ok(p);
}
