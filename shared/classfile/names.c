// The syntax of texts, names and descriptors (JVMS 4.2, 4.3, 4.4.7).
#include "classfile/parser.h"

#include <string.h>

enum { MAX_DIMENSIONS = 255 };

typedef enum NameKind { NAME_OF_CLASS, NAME_OF_FIELD, NAME_OF_METHOD } NameKind;

static bool is_continuation(uint8_t byte) { return (byte & 0xc0) == 0x80; }

// The length of the character of two or three bytes at `text`, or 0. Old compilers wrote overlong forms.
static size_t wide_character_length(const uint8_t *text, size_t available, bool allow_overlong) {
    if ((text[0] & 0xe0) == 0xc0 && available >= 2 && is_continuation(text[1])) {
        uint32_t value = (text[0] & 0x1fU) << 6 | (text[1] & 0x3fU);
        return allow_overlong || value == 0 || value >= 0x80 ? 2 : 0;
    }
    if ((text[0] & 0xf0) == 0xe0 && available >= 3 && is_continuation(text[1]) && is_continuation(text[2]))
        return allow_overlong || text[0] != 0xe0 || text[1] >= 0xa0 ? 3 : 0;
    return 0;
}

bool utf8_is_legal(const uint8_t *text, size_t length, uint16_t major_version) {
    size_t i = 0;
    for (uint64_t word; i + sizeof word <= length; i += sizeof word) {
        memcpy(&word, text + i, sizeof word);
        if ((word | (word - 0x0101010101010101U)) & 0x8080808080808080U) break;  // Some byte is 0, or is not ASCII.
    }
    while (i < length) {
        size_t step =
            text[i] && text[i] < 0x80 ? 1 : wide_character_length(text + i, length - i, major_version < JAVA_1_4);
        if (!step) return false;
        i += step;
    }
    return true;
}

// Before Java 5, names are identifiers. Whatever is not ASCII passes for a letter.
static const char *skip_identifier(const char *name, NameKind kind) {
    const char *at = name;
    for (;; at++) {
        uint8_t c = (uint8_t)*at;
        if ((uint8_t)((c | 0x20) - 'a') < 26 || c == '_' || c == '$' || c >= 0x80) continue;
        if (at > name && c >= '0' && c <= '9') continue;
        if (c != '/' || kind != NAME_OF_CLASS) return at > name ? at : NULL;
        if (at > name && at[-1] == '/') return NULL;
    }
}

// Where the name that starts at `name` stops, or NULL if it is empty or has an empty part.
static const char *skip_name(const Parser *p, const char *name, NameKind kind) {
    enum { ALL = 1 << NAME_OF_CLASS | 1 << NAME_OF_FIELD | 1 << NAME_OF_METHOD };
    static const uint8_t stops[256] = {
        [0] = ALL,
        ['.'] = ALL,
        [';'] = ALL,
        ['['] = ALL,
        ['/'] = ALL,
        ['<'] = 1 << NAME_OF_METHOD,
        ['>'] = 1 << NAME_OF_METHOD,
    };
    if (p->file->major_version < JAVA_5) return skip_identifier(name, kind);
    for (const char *at = name;; name = ++at) {
        while (!(stops[(uint8_t)*at] & 1 << kind)) at++;
        if (at == name) return NULL;
        if (*at != '/' || kind != NAME_OF_CLASS) return at;
    }
}

static bool is_name(const Parser *p, const Symbol *name, NameKind kind) {
    return skip_name(p, name->text, kind) == name->text + name->length;
}

// Where the field type that starts at `type` ends, or NULL. Two faults have messages of their own.
static const char *skip_field_type(Parser *p, const char *type) {
    const char *element = type;
    while (*element == '[') element++;
    if (element - type > MAX_DIMENSIONS) {
        parser_reject(p, "Array type descriptor has more than 255 dimensions");
        return NULL;
    }
    switch (*element) {
    case 'B':
    case 'C':
    case 'D':
    case 'F':
    case 'I':
    case 'J':
    case 'S':
    case 'Z': return element + 1;
    case 'L': break;
    default: return NULL;
    }
    const char *end = skip_name(p, element + 1, NAME_OF_CLASS);
    if (end && *end == ';') return end + 1;
    if (p->file->major_version >= JAVA_5 && strchr(element, ';'))
        parser_reject(p, "Class name is empty or contains illegal character in descriptor");
    return NULL;
}

static bool is_field_type(Parser *p, const char *type) {
    const char *end = skip_field_type(p, type);
    return end && !*end;
}

bool reject_descriptor(Parser *p, const char *role, const char *name, const Symbol *descriptor) {
    return parser_fail(p, "%s \"%s\" in class %s has illegal signature \"%s\"", role, name, p->class_name,
                       descriptor->text);
}

bool check_class_name(Parser *p, const Symbol *name) {
    return (name->text[0] == '[' ? is_field_type(p, name->text) : is_name(p, name, NAME_OF_CLASS)) ||
           parser_reject(p, "Illegal class name \"%s\"", name->text);
}

bool check_field_name(Parser *p, const Symbol *name) {
    return is_name(p, name, NAME_OF_FIELD) ||
           parser_fail(p, "Illegal field name \"%s\" in class %s", name->text, p->class_name);
}

bool check_field(Parser *p, const Symbol *name, const Symbol *descriptor) {
    if (p->how->skip_name_checks) return true;
    return check_field_name(p, name) &&
           (is_field_type(p, descriptor->text) || reject_descriptor(p, "Field", name->text, descriptor));
}

static bool is_method_descriptor(Parser *p, const char *type, bool must_be_void) {
    if (*type++ != '(') return false;
    while (type && *type != ')') type = skip_field_type(p, type);
    if (!type) return false;
    return (type[1] == 'V' && !type[2]) || (!must_be_void && is_field_type(p, type + 1));
}

bool check_method_descriptor(Parser *p, const char *name, const Symbol *descriptor) {
    return is_method_descriptor(p, descriptor->text, *name == '<') || reject_descriptor(p, "Method", name, descriptor);
}

bool check_method(Parser *p, const Symbol *name, const Symbol *descriptor) {
    if (p->how->skip_name_checks) return true;
    if (name == SYMBOL("<clinit>")) {
        if (p->file->major_version >= JAVA_7 && descriptor != SYMBOL("()V"))
            return reject_descriptor(p, "Method", name->text, descriptor);
    } else if (name != SYMBOL("<init>") && !is_name(p, name, NAME_OF_METHOD)) {
        return parser_fail(p, "Illegal method name \"%s\" in class %s", name->text, p->class_name);
    }
    return check_method_descriptor(p, name->text, descriptor);
}
