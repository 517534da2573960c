// Which access flags go together (JVMS 4.1, 4.5, 4.6). Old class files are forgiven what old compilers wrote.
#include "classfile/parser.h"

enum {
    VISIBILITY = ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED,
    CLASS_FLAGS =
        ACC_PUBLIC | ACC_FINAL | ACC_SUPER | ACC_INTERFACE | ACC_ABSTRACT | ACC_SYNTHETIC | ACC_ANNOTATION | ACC_ENUM,
    INNER_CLASS_FLAGS = CLASS_FLAGS | VISIBILITY | ACC_STATIC,
    FIELD_FLAGS = VISIBILITY | ACC_STATIC | ACC_FINAL | ACC_VOLATILE | ACC_TRANSIENT | ACC_SYNTHETIC | ACC_ENUM,
    METHOD_FLAGS = VISIBILITY | ACC_STATIC | ACC_FINAL | ACC_SYNCHRONIZED | ACC_BRIDGE | ACC_VARARGS | ACC_NATIVE |
                   ACC_ABSTRACT | ACC_STRICT | ACC_SYNTHETIC,
};

static bool has_all(uint32_t access, uint32_t flags) { return (access & flags) == flags; }

static bool has_several_visibilities(uint32_t access) {
    uint32_t visibility = access & VISIBILITY;
    return visibility & (visibility - 1);
}

// `flags` if the file's version is at least `version`.
static uint32_t since(const Parser *p, uint32_t version, uint32_t flags) {
    return p->file->major_version >= version ? flags : 0;
}

static bool class_flags_are_legal(const Parser *p, uint32_t access) {
    if (has_all(access, ACC_ABSTRACT | ACC_FINAL)) return false;
    if (!(access & ACC_INTERFACE)) return !(access & since(p, JAVA_5, ACC_ANNOTATION));
    return (access & ACC_ABSTRACT) && !(access & since(p, JAVA_5, ACC_SUPER | ACC_ENUM));
}

bool check_class_flags(Parser *p, uint16_t *access, bool is_inner) {
    if (*access & since(p, JAVA_9, ACC_MODULE)) {
        parser_fail(p, "%s is not a class because access_flag ACC_MODULE is set", p->class_name);
        p->error->error_class = "java/lang/NoClassDefFoundError";
        return false;
    }
    *access &= is_inner ? INNER_CLASS_FLAGS : CLASS_FLAGS;
    if ((*access & ACC_INTERFACE) && p->file->major_version < JAVA_6) *access |= ACC_ABSTRACT;
    return class_flags_are_legal(p, *access) ||
           parser_fail(p, "Illegal class modifiers in class %s: 0x%X", p->class_name, *access);
}

static bool field_flags_are_legal(const Parser *p, uint32_t access) {
    if (has_several_visibilities(access) || has_all(access, ACC_FINAL | ACC_VOLATILE)) return false;
    return !(p->file->access & ACC_INTERFACE) || (has_all(access, ACC_PUBLIC | ACC_STATIC | ACC_FINAL) &&
                                                  !(access & (ACC_TRANSIENT | since(p, JAVA_5, ACC_ENUM))));
}

bool check_field_flags(Parser *p, uint16_t *access) {
    *access &= FIELD_FLAGS;
    return field_flags_are_legal(p, *access) ||
           parser_fail(p, "Illegal field modifiers in class %s: 0x%X", p->class_name, *access);
}

static bool method_flags_are_legal(const Parser *p, uint32_t access, bool is_constructor) {
    uint32_t strict = p->file->major_version < JAVA_17 ? ACC_STRICT : 0;
    uint32_t required = 0, forbidden = 0;
    if (access & ACC_ABSTRACT)
        forbidden = ACC_FINAL | ACC_NATIVE | ACC_PRIVATE | ACC_STATIC | since(p, JAVA_5, ACC_SYNCHRONIZED | strict);
    if (!(p->file->access & ACC_INTERFACE)) {
        if (is_constructor)
            forbidden =
                ACC_STATIC | ACC_FINAL | ACC_SYNCHRONIZED | ACC_NATIVE | ACC_ABSTRACT | since(p, JAVA_5, ACC_BRIDGE);
    } else if (p->file->major_version >= JAVA_8) {
        required = access & ACC_PRIVATE ? 0 : ACC_PUBLIC;
        forbidden |= ACC_FINAL | ACC_SYNCHRONIZED | ACC_NATIVE;
    } else {
        required = ACC_PUBLIC | ACC_ABSTRACT;
    }
    return !has_several_visibilities(access) && has_all(access, required) && !(access & forbidden);
}

static bool check_initializer_flags(Parser *p, uint16_t *access) {
    if (!has_all(*access, since(p, JAVA_7, ACC_STATIC))) return parser_reject(p, "Method <clinit> is not static");
    *access = ACC_STATIC;
    return true;
}

bool check_method_flags(Parser *p, uint16_t *access, const Symbol *name) {
    if (name == SYMBOL("<clinit>")) return check_initializer_flags(p, access);
    bool is_constructor = name == SYMBOL("<init>");
    if (!method_flags_are_legal(p, *access, is_constructor))
        return parser_fail(p, "Method %s in class %s has illegal modifiers: 0x%X", name->text, p->class_name, *access);
    if (is_constructor && (p->file->access & ACC_INTERFACE))
        return parser_fail(p, "Interface cannot have a method named <init>, class file %s", p->class_name);
    *access &= METHOD_FLAGS;
    return true;
}
