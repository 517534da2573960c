#include "client/inspector/inspector.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char *const kinds[] = {
    [CONSTANT_UTF8] = "Utf8",
    [CONSTANT_INTEGER] = "Integer",
    [CONSTANT_FLOAT] = "Float",
    [CONSTANT_LONG] = "Long",
    [CONSTANT_DOUBLE] = "Double",
    [CONSTANT_CLASS] = "Class",
    [CONSTANT_STRING] = "String",
    [CONSTANT_FIELD] = "Fieldref",
    [CONSTANT_METHOD] = "Methodref",
    [CONSTANT_INTERFACE_METHOD] = "InterfaceMethodref",
    [CONSTANT_NAME_AND_TYPE] = "NameAndType",
    [CONSTANT_METHOD_HANDLE] = "MethodHandle",
    [CONSTANT_METHOD_TYPE] = "MethodType",
    [CONSTANT_DYNAMIC] = "Dynamic",
    [CONSTANT_INVOKE_DYNAMIC] = "InvokeDynamic",
    [CONSTANT_MODULE] = "Module",
    [CONSTANT_PACKAGE] = "Package",
};

// With as few digits as tell it from its neighbours.
static const char *real_text(double value, bool is_float) {
    enum { FEWEST_DIGITS = 6, MOST_DIGITS = 17 };
    for (int digits = FEWEST_DIGITS;; digits++) {
        const char *text = FORMAT("%.*g", digits, value);
        if (digits == MOST_DIGITS || (is_float ? strtof(text, NULL) : strtod(text, NULL)) == value) return text;
    }
}

static const char *name_and_type_text(const ClassFile *file, uint32_t index) {
    return FORMAT("%s:%s", constant_member_name(file, index)->text, constant_member_descriptor(file, index)->text);
}

static const char *member_text(const ClassFile *file, uint32_t index) {
    return FORMAT("%s.%s", constant_symbol(file, file->constants[index].member.owner)->text,
                  name_and_type_text(file, index));
}

static const char *dynamic_text(const ClassFile *file, uint32_t index) {
    uint16_t handle = file->bootstraps[file->constants[index].member.owner].handle;
    return FORMAT("%s by %s", name_and_type_text(file, index),
                  constant_member_name(file, file->constants[handle].handle.member)->text);
}

const char *constant_text(const ClassFile *file, uint32_t index) {
    ConstantTag tag = constant_tag(file, index);
    const Constant *constant = &file->constants[tag == CONSTANT_NONE ? 0 : index];
    union {
        uint64_t bits;
        float f;
        double d;
    } real = {constant->bits64};
    switch (tag) {
    case CONSTANT_UTF8:
    case CONSTANT_CLASS:
    case CONSTANT_METHOD_TYPE: return constant->symbol->text;
    case CONSTANT_STRING: return FORMAT("\"%s\"", constant->symbol->text);
    case CONSTANT_INTEGER: return FORMAT("%" PRId32, (int32_t)constant->bits32);
    case CONSTANT_LONG: return FORMAT("%" PRId64, (int64_t)constant->bits64);
    case CONSTANT_FLOAT: return real_text(real.f, true);
    case CONSTANT_DOUBLE: return real_text(real.d, false);
    case CONSTANT_FIELD:
    case CONSTANT_METHOD:
    case CONSTANT_INTERFACE_METHOD: return member_text(file, index);
    case CONSTANT_NAME_AND_TYPE: return name_and_type_text(file, index);
    case CONSTANT_METHOD_HANDLE: return member_text(file, constant->handle.member);
    case CONSTANT_DYNAMIC:
    case CONSTANT_INVOKE_DYNAMIC: return dynamic_text(file, index);
    default: return "";
    }
}

static bool needs_resolving(ConstantTag tag) {
    return tag >= CONSTANT_CLASS && tag != CONSTANT_NAME_AND_TYPE && tag <= CONSTANT_DYNAMIC;
}

json_t *constants_describe(const Class *klass) {
    const ClassFile *file = klass->file;
    void *const *resolved = klass->resolved ?: klass->predicted;
    json_t *rows = json_array();
    for (uint32_t index = 1; index < file->constant_count; index++) {
        ConstantTag tag = constant_tag(file, index);
        if (tag == CONSTANT_NONE) continue;
        json_array_append_new(rows,
                              json_pack("{si ss so so}", "index", index, "kind", kinds[tag], "resolved",
                                        needs_resolving(tag) ? json_boolean(resolved && resolved[index]) : json_null(),
                                        "value", json_from_java(constant_text(file, index))));
    }
    return rows;
}
