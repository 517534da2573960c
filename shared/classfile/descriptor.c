#include "classfile/descriptor.h"

#include <string.h>

uint32_t type_size(BasicType type) {
    switch (type) {
    case TYPE_VOID: return 0;
    case TYPE_BOOLEAN:
    case TYPE_BYTE: return 1;
    case TYPE_CHAR:
    case TYPE_SHORT: return 2;
    case TYPE_LONG:
    case TYPE_DOUBLE: return 8;
    default: return 4;
    }
}

const char *type_name(BasicType type) {
    switch (type) {
    case TYPE_BOOLEAN: return "boolean";
    case TYPE_BYTE: return "byte";
    case TYPE_CHAR: return "char";
    case TYPE_SHORT: return "short";
    case TYPE_INT: return "int";
    case TYPE_LONG: return "long";
    case TYPE_FLOAT: return "float";
    case TYPE_DOUBLE: return "double";
    case TYPE_VOID: return "void";
    default: fatal("type %c is not primitive", type);
    }
}

const char *descriptor_skip(const char *type) {
    while (*type == '[') type++;
    return (*type == 'L' ? strchr(type, ';') : type) + 1;
}

// A class name may contain ')', so the parameters have to be walked.
const char *descriptor_return_type(const Symbol *method_descriptor) {
    const char *type = method_descriptor->text + 1;
    while (*type != ')') type = descriptor_skip(type);
    return type + 1;
}

uint32_t descriptor_parameter_slots(const Symbol *method_descriptor) {
    uint32_t slots = 0;
    for (const char *type = method_descriptor->text + 1; *type != ')'; type = descriptor_skip(type))
        slots += type_slots(type_of_descriptor(type));
    return slots;
}

const Symbol *descriptor_class_name(const char *type) {
    size_t length = (size_t)(descriptor_skip(type) - type);
    return *type == 'L' ? symbol_intern(type + 1, length - 2) : symbol_intern(type, length);
}

char *name_with_dots(Arena *arena, const char *name) {
    char *dotted = arena_copy(arena, name, strlen(name) + 1);
    for (char *slash = dotted; (slash = strchr(slash, '/'));) *slash = '.';
    return dotted;
}

const char *descriptor_external_type(Arena *arena, const char *type) {
    if (*type == '[') return arena_format(arena, "%s[]", descriptor_external_type(arena, type + 1));
    if (*type != 'L') return type_name((BasicType)*type);
    return name_with_dots(arena, arena_format(arena, "%.*s", (int)strcspn(type + 1, ";"), type + 1));
}

const char *descriptor_external_method(Arena *arena, const char *holder, const Symbol *name, const Symbol *descriptor) {
    const char *parameters = "", *type = descriptor->text + 1;
    for (; *type != ')'; type = descriptor_skip(type))
        parameters =
            arena_format(arena, "%s%s%s", parameters, *parameters ? ", " : "", descriptor_external_type(arena, type));
    return arena_format(arena, "%s %s%s%s(%s)", descriptor_external_type(arena, type + 1), holder ? holder : "",
                        holder ? "." : "", name->text, parameters);
}
