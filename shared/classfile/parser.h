// What the files of the class-file parser share. Everything else uses classfile/classfile.h.
//
// The first error is the one that is reported. A read past the end records one and gives 0, so a caller may read a
// group of items and then check them, as long as it tests parser_ok before it reports success.
#pragma once

#include "classfile/classfile.h"
#include "classfile/descriptor.h"

typedef struct Parser {
    const uint8_t *at, *end;
    ClassFile *file;
    Arena *arena, *scratch;
    const ParseOptions *how;
    ClassError *error;
    const char *class_name;  // For messages.
    uint8_t module_tag;      // A MODULE or PACKAGE tag that was seen: an error, unless ACC_MODULE is the greater one.
} Parser;

// These record a ClassFormatError and return false. parser_reject adds " in class file <name>".
COLD bool parser_fail(Parser *p, const char *format, ...) PRINTF_LIKE(2, 3);
COLD bool parser_reject(Parser *p, const char *format, ...) PRINTF_LIKE(2, 3);

static inline bool parser_ok(const Parser *p) { return !p->error->error_class; }

static inline bool parser_has(Parser *p, size_t length) {
    return LIKELY(length <= (size_t)(p->end - p->at)) || parser_fail(p, "Truncated class file");
}

// The next `length` bytes, or NULL.
static inline const uint8_t *parser_take(Parser *p, size_t length) {
    if (!parser_has(p, length)) return NULL;
    p->at += length;
    return p->at - length;
}

static inline uint8_t parser_u8(Parser *p) { return parser_has(p, 1) ? *p->at++ : 0; }
static inline uint16_t parser_u16(Parser *p) { return parser_has(p, 2) ? read_u16((p->at += 2) - 2) : 0; }
static inline uint32_t parser_u32(Parser *p) { return parser_has(p, 4) ? read_u32((p->at += 4) - 4) : 0; }

static inline uint32_t argument_slots(const MethodInfo *method) {
    return descriptor_parameter_slots(method->descriptor) + !(method->access & ACC_STATIC);
}

// For finding duplicates among at most `count` keys, none of which is 0.
typedef struct KeySet {
    uint64_t *keys;
    uint32_t mask;
} KeySet;

KeySet key_set_new(Parser *p, uint32_t count);
bool key_set_has(const KeySet *set, uint64_t key);
bool key_set_add(KeySet *set, uint64_t key);  // False if it was there already.

// constant_pool.c
MUST_CHECK bool parse_constant_pool(Parser *p);

// names.c: the syntax of JVMS 4.2 and 4.3. `role` is "Field" or "Method".
bool utf8_is_legal(const uint8_t *text, size_t length, uint16_t major_version);
MUST_CHECK bool check_class_name(Parser *p, const Symbol *name);
MUST_CHECK bool check_field(Parser *p, const Symbol *name, const Symbol *descriptor);
MUST_CHECK bool check_field_name(Parser *p, const Symbol *name);
MUST_CHECK bool check_method(Parser *p, const Symbol *name, const Symbol *descriptor);
MUST_CHECK bool check_method_descriptor(Parser *p, const char *name, const Symbol *descriptor);
COLD bool reject_descriptor(Parser *p, const char *role, const char *name, const Symbol *descriptor);

// flags.c: each drops the bits that mean nothing from `*access`, and checks the rest.
MUST_CHECK bool check_class_flags(Parser *p, uint16_t *access, bool is_inner);
MUST_CHECK bool check_field_flags(Parser *p, uint16_t *access);
MUST_CHECK bool check_method_flags(Parser *p, uint16_t *access, const Symbol *name);

// hints.c: the HINT_ bits in the body of a RuntimeVisibleAnnotations attribute, which may be malformed.
uint16_t hints_of_annotations(const ClassFile *file, Attribute annotations);

// attributes.c: each parses a list, from its count on, and fills in what the owner keeps of it.
MUST_CHECK bool parse_class_attributes(Parser *p);
MUST_CHECK bool parse_field_attributes(Parser *p, FieldInfo *field);
MUST_CHECK bool parse_method_attributes(Parser *p, MethodInfo *method);
MUST_CHECK bool parse_code_attributes(Parser *p, MethodInfo *method);
MUST_CHECK bool parse_component_attributes(Parser *p);

// code_attribute.c and class_attributes.c. Those without a `body` read it from the parser, which is at its start.
MUST_CHECK bool parse_code(Parser *p, MethodInfo *method);
MUST_CHECK bool check_line_numbers(Parser *p, const MethodInfo *method, Attribute body);
MUST_CHECK bool check_variable_table(Parser *p, const MethodInfo *method, Attribute body, bool is_generic);
MUST_CHECK bool check_variables_agree(Parser *p, const MethodInfo *method);
MUST_CHECK bool parse_bootstrap_methods(Parser *p, Attribute body);
MUST_CHECK bool check_inner_classes(Parser *p, Attribute body);
MUST_CHECK bool check_enclosing_method(Parser *p, Attribute body);
MUST_CHECK bool check_record(Parser *p);
