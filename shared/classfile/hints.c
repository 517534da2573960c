// Finds the annotations by which the class library speaks to the VM (JVMS 4.7.16).
#include "classfile/parser.h"

#include <string.h>

enum { MAX_NESTING = 64 };

static uint16_t hint_of(const Symbol *type) {
    static const struct {
        const char *type;
        uint16_t hint;
    } known[] = {
        {"Ljdk/internal/vm/annotation/IntrinsicCandidate;", HINT_INTRINSIC_CANDIDATE},
        {"Ljdk/internal/vm/annotation/ForceInline;", HINT_FORCE_INLINE},
        {"Ljdk/internal/vm/annotation/Hidden;", HINT_HIDDEN},
        {"Ljdk/internal/vm/annotation/Stable;", HINT_STABLE},
        {"Ljdk/internal/vm/annotation/DontInline;", HINT_DONT_INLINE},
        {"Ljdk/internal/vm/annotation/ReservedStackAccess;", HINT_RESERVED_STACK},
        {"Ljdk/internal/reflect/CallerSensitive;", HINT_CALLER_SENSITIVE},
        {"Ljava/lang/invoke/LambdaForm$Compiled;", HINT_LAMBDA_FORM},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (strcmp(type->text, known[i].type) == 0) return known[i].hint;
    }
    return 0;
}

// Skips a counted list of element values, each of which has a name first if it is an annotation's.
static bool skip_values(Parser *p, bool are_named, uint32_t depth) {
    if (depth > MAX_NESTING) return false;
    for (uint32_t count = parser_u16(p); count && parser_ok(p); count--) {
        if (are_named) parser_u16(p);
        uint8_t tag = parser_u8(p);
        if (tag != '[') parser_take(p, tag == 'e' ? 4 : 2);
        if ((tag == '[' || tag == '@') && !skip_values(p, tag == '@', depth + 1)) return false;
    }
    return parser_ok(p);
}

// A malformed annotation is an error only when reflection reads it, so this has a parser of its own.
uint16_t hints_of_annotations(const ClassFile *file, Attribute annotations) {
    ClassError ignored;
    ignored.error_class = NULL;
    Parser p = {.at = annotations.data, .end = annotations.data + annotations.length, .error = &ignored};
    uint16_t hints = 0;
    for (uint32_t count = parser_u16(&p); count; count--) {
        uint32_t type = parser_u16(&p);
        if (constant_tag(file, type) != CONSTANT_UTF8 || !skip_values(&p, true, 0)) break;
        hints |= hint_of(constant_symbol(file, type));
    }
    return hints;
}
