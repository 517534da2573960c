// The verifier's messages, in the form that `java` gives them, without its dumps of frames and bytecode.
#include "verifier/checker.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static PRINTF_LIKE(3, 0) void record(Checker *c, const char *error_class, const char *format, va_list arguments) {
    c->result = VERIFY_REJECTED;
    c->error->error_class = error_class;
    vsnprintf(c->error->message, sizeof c->error->message, format, arguments);
}

static void append(ClassError *error, const char *text) {
    size_t used = strlen(error->message);
    snprintf(error->message + used, sizeof error->message - used, "%s", text);
}

static const char *location(Checker *c) {
    const MethodInfo *method = c->method;
    const char *instruction = c->bci < method->code_length ? opcode_info[method->code[c->bci]].name : "<invalid>";
    return arena_format(&c->method_arena, "%s.%s%s @%u: %s", c->file->name->text, method->name->text,
                        method->descriptor->text, c->bci, instruction ? instruction : "<illegal>");
}

void reject(Checker *c, const char *reason, const char *format, ...) {
    if (!checker_ok(c)) return;
    va_list arguments;
    va_start(arguments, format);
    record(c, "java/lang/VerifyError", format, arguments);
    va_end(arguments);
    append(c->error, arena_format(&c->method_arena, "\nException Details:\n  Location:\n    %s\n  Reason:\n    %s\n",
                                  location(c), reason));
}

void reject_format(Checker *c, bool name_the_method, const char *format, ...) {
    if (!checker_ok(c)) return;
    va_list arguments;
    va_start(arguments, format);
    record(c, "java/lang/ClassFormatError", format, arguments);
    va_end(arguments);
    if (!name_the_method) return;
    const char *method =
        descriptor_external_method(&c->method_arena, checker_class_name(c), c->method->name, c->method->descriptor);
    append(c->error, arena_format(&c->method_arena, " in method '%s'", method));
}

const char *checker_class_name(Checker *c) { return name_with_dots(&c->method_arena, c->file->name->text); }

static const char *type_text(Checker *c, VType type) {
    static const char *const plain[VT_UNINITIALIZED] = {
        "top",    "integer",    "float", "long",           "long_2nd",
        "double", "double_2nd", "top",   "reference type", "uninitializedThis",
    };
    if (type < VT_UNINITIALIZED) return plain[type];
    if (type < VT_NULL) return arena_format(&c->method_arena, "uninitialized %u", type - VT_UNINITIALIZED);
    return type == VT_NULL ? "null" : arena_format(&c->method_arena, "'%s'", vtype_name(type)->text);
}

const char *reason_invalid(Checker *c, VType type) {
    return arena_format(&c->method_arena, "Invalid type: %s", type_text(c, type));
}

const char *reason_mismatch(Checker *c, VType from, VType to) {
    return arena_format(&c->method_arena, "Type %s is not assignable to %s", type_text(c, from), type_text(c, to));
}

const char *reason_mismatch_at(Checker *c, VType from, const char *area, uint32_t index, VType to) {
    return arena_format(&c->method_arena, "Type %s (current frame, %s[%u]) is not assignable to %s", type_text(c, from),
                        area, index, type_text(c, to));
}
