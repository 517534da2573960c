// The outline of a class file (JVMS 4.1): its version, supertypes, fields and methods.
#include "classfile/parser.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { NEWEST_VERSION = JAVA_17, PREVIEW_MINOR = 0xffff, MEMBER_MIN_BYTES = 8, MAX_ARGUMENT_SLOTS = 255 };

static PRINTF_LIKE(2, 0) void record_error(Parser *p, const char *format, va_list arguments) {
    p->error->error_class = "java/lang/ClassFormatError";
    vsnprintf(p->error->message, sizeof p->error->message, format, arguments);
}

bool parser_fail(Parser *p, const char *format, ...) {
    if (!parser_ok(p)) return false;
    va_list arguments;
    va_start(arguments, format);
    record_error(p, format, arguments);
    va_end(arguments);
    return false;
}

bool parser_reject(Parser *p, const char *format, ...) {
    if (!parser_ok(p)) return false;
    va_list arguments;
    va_start(arguments, format);
    record_error(p, format, arguments);
    va_end(arguments);
    size_t used = strlen(p->error->message);
    snprintf(p->error->message + used, sizeof p->error->message - used, " in class file %s", p->class_name);
    return false;
}

KeySet key_set_new(Parser *p, uint32_t count) {
    uint32_t capacity = 4;
    while (capacity < 2 * count) capacity *= 2;
    return (KeySet){ARENA_ARRAY(p->scratch, uint64_t, capacity), capacity - 1};
}

static uint64_t *key_set_place(const KeySet *set, uint64_t key) {
    uint32_t i = (uint32_t)((key ^ key >> 29) * 0x9e3779b97f4a7c15U >> 32);
    while (set->keys[i & set->mask] && set->keys[i & set->mask] != key) i++;
    return &set->keys[i & set->mask];
}

bool key_set_has(const KeySet *set, uint64_t key) { return *key_set_place(set, key) != 0; }

bool key_set_add(KeySet *set, uint64_t key) {
    uint64_t *place = key_set_place(set, key);
    bool is_new = !*place;
    *place = key;
    return is_new;
}

static bool check_version(Parser *p, uint32_t major, uint32_t minor) {
    const char *name = p->class_name;
    if (major < JAVA_1) {
        parser_fail(p, "%s (class file version %u.%u) was compiled with an invalid major version", name, major, minor);
    } else if (major > NEWEST_VERSION) {
        parser_fail(p,
                    "%s has been compiled by a more recent version of the Java Runtime (class file version %u.%u), "
                    "this version of the Java Runtime only recognizes class file versions up to %u.0",
                    name, major, minor, NEWEST_VERSION);
    } else if (major < JAVA_12 || minor == 0) {
        return true;
    } else if (minor != PREVIEW_MINOR) {
        parser_fail(p, "%s (class file version %u.%u) was compiled with an invalid non-zero minor version", name, major,
                    minor);
    } else if (major != NEWEST_VERSION) {
        parser_fail(p,
                    "%s (class file version %u.%u) was compiled with preview features that are unsupported. This "
                    "version of the Java Runtime only recognizes preview features for class file version %u.%u",
                    name, major, minor, NEWEST_VERSION, PREVIEW_MINOR);
    } else if (!p->how->preview_enabled) {
        parser_fail(p,
                    "Preview features are not enabled for %s (class file version %u.%u). Try running with "
                    "'--enable-preview'",
                    name, major, minor);
    } else {
        return true;
    }
    p->error->error_class = "java/lang/UnsupportedClassVersionError";
    return false;
}

static bool parse_header(Parser *p) {
    if (!parser_has(p, 8)) return false;
    uint32_t magic = parser_u32(p);
    if (magic != 0xcafebabe) return parser_reject(p, "Incompatible magic value %u", magic);
    p->file->minor_version = parser_u16(p);
    p->file->major_version = parser_u16(p);
    return check_version(p, p->file->major_version, p->file->minor_version);
}

static bool parse_this_class(Parser *p) {
    ClassFile *file = p->file;
    if (!parser_has(p, 8)) return false;
    file->access = parser_u16(p);
    if (!check_class_flags(p, &file->access, false)) return false;
    if (p->module_tag) return parser_reject(p, "Unknown constant tag %u", p->module_tag);
    file->this_class = parser_u16(p);
    if (constant_tag(file, file->this_class) != CONSTANT_CLASS)
        return parser_reject(p, "Invalid this class index %u in constant pool", file->this_class);
    file->name = constant_symbol(file, file->this_class);
    if (file->name->text[0] == '[') return parser_reject(p, "Bad class name");
    p->class_name = file->name->text;
    return true;
}

static bool parse_super_class(Parser *p) {
    ClassFile *file = p->file;
    const Symbol *object = SYMBOL("java/lang/Object");
    uint32_t index = parser_u16(p);
    if (index == 0 && file->name == object) return true;
    if (constant_tag(file, index) != CONSTANT_CLASS) return parser_reject(p, "Invalid superclass index %u", index);
    file->super_name = constant_symbol(file, index);
    if (file->super_name->text[0] == '[') return parser_reject(p, "Bad superclass name");
    if ((file->access & ACC_INTERFACE) && file->super_name != object)
        return parser_reject(p, "Interfaces must have java.lang.Object as superclass");
    return true;
}

// Reads a count, and makes room for as many items if the rest of the file could hold them.
static void *parse_count(Parser *p, uint16_t *count, size_t min_bytes, size_t item_size) {
    *count = parser_u16(p);
    if (!parser_has(p, *count * min_bytes)) *count = 0;
    return *count ? arena_allocate(p->arena, *count * item_size) : NULL;
}

static bool parse_interfaces(Parser *p) {
    ClassFile *file = p->file;
    uint16_t *interfaces = parse_count(p, &file->interface_count, 2, sizeof(uint16_t));
    file->interfaces = interfaces;
    if (!interfaces) return parser_ok(p);
    if (!file->super_name) return parser_reject(p, "java.lang.Object cannot implement an interface");
    KeySet seen = key_set_new(p, file->interface_count);
    for (uint32_t i = 0; i < file->interface_count; i++) {
        interfaces[i] = parser_u16(p);
        if (constant_tag(file, interfaces[i]) != CONSTANT_CLASS)
            return parser_reject(p, "Interface name has bad constant pool index %u", interfaces[i]);
        const Symbol *name = constant_symbol(file, interfaces[i]);
        if (name->text[0] == '[') return parser_reject(p, "Bad interface name");
        if (!key_set_add(&seen, narrow(name))) return parser_reject(p, "Duplicate interface name \"%s\"", name->text);
    }
    return true;
}

// Reads the index of a member's name or descriptor. The words are those of the message.
static const Symbol *parse_member_text(Parser *p, const char *adjective, const char *what) {
    uint32_t index = parser_u16(p);
    if (constant_tag(p->file, index) == CONSTANT_UTF8) return constant_symbol(p->file, index);
    parser_reject(p, "%s constant pool index %u for %s", adjective, index, what);
    return NULL;
}

static bool check_unique(Parser *p, KeySet *seen, const char *kind, const Symbol *name, const Symbol *descriptor) {
    return key_set_add(seen, (uint64_t)narrow(name) << 32 | narrow(descriptor)) ||
           parser_reject(p, "Duplicate %s name \"%s\" with signature \"%s\"", kind, name->text, descriptor->text);
}

static bool parse_field(Parser *p, FieldInfo *field) {
    if (!parser_has(p, MEMBER_MIN_BYTES)) return false;
    field->access = parser_u16(p);
    if (!check_field_flags(p, &field->access)) return false;
    field->name = parse_member_text(p, "Invalid", "field name");
    field->descriptor = parse_member_text(p, "Invalid", "field signature");
    return field->name && field->descriptor && check_field(p, field->name, field->descriptor) &&
           parse_field_attributes(p, field);
}

static bool parse_fields(Parser *p) {
    FieldInfo *fields = parse_count(p, &p->file->field_count, MEMBER_MIN_BYTES, sizeof(FieldInfo));
    p->file->fields = fields;
    if (!fields) return parser_ok(p);
    KeySet seen = key_set_new(p, p->file->field_count);
    for (FieldInfo *field = fields; field < fields + p->file->field_count; field++) {
        if (!parse_field(p, field) || !check_unique(p, &seen, "field", field->name, field->descriptor)) return false;
    }
    return true;
}

static bool parse_method(Parser *p, MethodInfo *method) {
    if (!parser_has(p, MEMBER_MIN_BYTES)) return false;
    method->access = parser_u16(p);
    method->name = parse_member_text(p, "Illegal", "method name");
    method->descriptor = parse_member_text(p, "Illegal", "method signature");
    if (!method->name || !method->descriptor || !check_method(p, method->name, method->descriptor)) return false;
    if (!check_method_flags(p, &method->access, method->name)) return false;
    if (argument_slots(method) > MAX_ARGUMENT_SLOTS) return parser_reject(p, "Too many arguments in method signature");
    if (!parse_method_attributes(p, method)) return false;
    return method->code || (method->access & (ACC_NATIVE | ACC_ABSTRACT)) ||
           parser_reject(p, "Absent Code attribute in method that is not native or abstract");
}

static bool parse_methods(Parser *p) {
    MethodInfo *methods = parse_count(p, &p->file->method_count, MEMBER_MIN_BYTES, sizeof(MethodInfo));
    p->file->methods = methods;
    if (!methods) return parser_ok(p);
    KeySet seen = key_set_new(p, p->file->method_count);
    for (MethodInfo *method = methods; method < methods + p->file->method_count; method++) {
        if (!parse_method(p, method) || !check_unique(p, &seen, "method", method->name, method->descriptor))
            return false;
    }
    return true;
}

const ClassFile *classfile_parse(Arena *arena, Bytes bytes, const ParseOptions *how, ClassError *error) {
    SCRATCH_ARENA(scratch);
    error->error_class = NULL;
    Parser parser = {
        .at = bytes.data,
        .end = bytes.length ? bytes.data + bytes.length : bytes.data,
        .file = ARENA_NEW(arena, ClassFile),
        .arena = arena,
        .scratch = &scratch,
        .how = how,
        .error = error,
        .class_name = how->expected_name ? how->expected_name : "<Unknown>",
    };
    Parser *p = &parser;
    p->file->bytes = bytes;
    bool parsed = parse_header(p) && parse_constant_pool(p) && parse_this_class(p) && parse_super_class(p) &&
                  parse_interfaces(p) && parse_fields(p) && parse_methods(p) && parse_class_attributes(p) &&
                  (p->at == p->end || parser_fail(p, "Extra bytes at the end of class file %s", p->class_name));
    ASSERT(parsed == parser_ok(p));
    return parsed ? p->file : NULL;
}
