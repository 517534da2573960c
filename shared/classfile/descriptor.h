// Reading field and method descriptors (JVMS 4.3) that are known to be well formed.
#pragma once

#include "base/arena.h"
#include "base/symbol.h"

// A type's descriptor letter, with arrays folded into TYPE_REFERENCE.
typedef enum __attribute__((packed)) BasicType {
    TYPE_BOOLEAN = 'Z',
    TYPE_BYTE = 'B',
    TYPE_CHAR = 'C',
    TYPE_SHORT = 'S',
    TYPE_INT = 'I',
    TYPE_LONG = 'J',
    TYPE_FLOAT = 'F',
    TYPE_DOUBLE = 'D',
    TYPE_REFERENCE = 'L',
    TYPE_VOID = 'V',
} BasicType;

static inline BasicType type_of_descriptor(const char *descriptor) {
    return *descriptor == '[' ? TYPE_REFERENCE : (BasicType)*descriptor;
}

// The element type that the operand of newarray, 4 to 11, stands for.
static inline BasicType type_of_array_code(uint8_t code) { return (BasicType) "ZCFDBSIJ"[code - 4]; }

// Local-variable slots that a value takes.
static inline uint32_t type_slots(BasicType type) {
    return type == TYPE_VOID ? 0 : type == TYPE_LONG || type == TYPE_DOUBLE ? 2 : 1;
}

// Bytes in a field or array element.
uint32_t type_size(BasicType type);

// "int", "void" and so on; not for references.
const char *type_name(BasicType type);

// Where the field type that starts at `type` ends. To visit a method's parameters:
//   for (const char *p = descriptor->text + 1; *p != ')'; p = descriptor_skip(p))
const char *descriptor_skip(const char *type);

const char *descriptor_return_type(const Symbol *method_descriptor);

// Slots that the parameters take, without a receiver.
uint32_t descriptor_parameter_slots(const Symbol *method_descriptor);

// The name under which the reference type at `type` is loaded: "java/lang/String" or "[I".
const Symbol *descriptor_class_name(const char *type);

// For messages, in `arena`: "java.lang.String"; "int[]" for the type at `type`; "int p.Holder.name(int, long[])".
// A NULL `holder` is left out.
char *name_with_dots(Arena *arena, const char *name);
const char *descriptor_external_type(Arena *arena, const char *type);
const char *descriptor_external_method(Arena *arena, const char *holder, const Symbol *name, const Symbol *descriptor);
