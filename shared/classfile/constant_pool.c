// The constant pool (JVMS 4.4), in three passes: read the entries, follow their indexes, check what they name.
#include "classfile/parser.h"

typedef struct TagInfo {
    uint8_t size;  // Of the entry after its tag, without a UTF8's text; 0 if there is no such tag.
    uint8_t since;
} TagInfo;

static const TagInfo tag_info[256] = {
    [CONSTANT_UTF8] = {2, JAVA_1},           [CONSTANT_INTEGER] = {4, JAVA_1},
    [CONSTANT_FLOAT] = {4, JAVA_1},          [CONSTANT_LONG] = {8, JAVA_1},
    [CONSTANT_DOUBLE] = {8, JAVA_1},         [CONSTANT_CLASS] = {2, JAVA_1},
    [CONSTANT_STRING] = {2, JAVA_1},         [CONSTANT_FIELD] = {4, JAVA_1},
    [CONSTANT_METHOD] = {4, JAVA_1},         [CONSTANT_INTERFACE_METHOD] = {4, JAVA_1},
    [CONSTANT_NAME_AND_TYPE] = {4, JAVA_1},  [CONSTANT_METHOD_HANDLE] = {3, JAVA_7},
    [CONSTANT_METHOD_TYPE] = {2, JAVA_7},    [CONSTANT_DYNAMIC] = {4, JAVA_11},
    [CONSTANT_INVOKE_DYNAMIC] = {4, JAVA_7}, [CONSTANT_MODULE] = {2, JAVA_9},
    [CONSTANT_PACKAGE] = {2, JAVA_9},
};

static bool read_text(Parser *p, uint32_t length, Constant *constant) {
    const uint8_t *text = parser_take(p, length);
    if (!text) return false;
    if (!p->how->skip_name_checks && !utf8_is_legal(text, length, p->file->major_version))
        return parser_reject(p, "Illegal UTF8 string in constant pool");
    constant->symbol = symbol_intern((const char *)text, length);
    return true;
}

static bool reject_tag(Parser *p, uint32_t tag) {
    if (!tag_info[tag].size || tag >= CONSTANT_MODULE) return parser_reject(p, "Unknown constant tag %u", tag);
    return parser_reject(p, "Class file version does not support constant tag %u", tag);
}

// An entry that refers to a text holds its index in bits32 until link_entry.
static bool read_entry(Parser *p, uint8_t tag, Constant *constant) {
    TagInfo info = tag_info[tag];
    if (!info.size || p->file->major_version < info.since) return reject_tag(p, tag);
    const uint8_t *at = parser_take(p, info.size);
    if (!at) return false;
    switch (tag) {
    case CONSTANT_UTF8: return read_text(p, read_u16(at), constant);
    case CONSTANT_INTEGER:
    case CONSTANT_FLOAT: constant->bits32 = read_u32(at); break;
    case CONSTANT_LONG:
    case CONSTANT_DOUBLE: constant->bits64 = read_u64(at); break;
    case CONSTANT_CLASS:
    case CONSTANT_STRING:
    case CONSTANT_METHOD_TYPE: constant->bits32 = read_u16(at); break;
    case CONSTANT_MODULE:
    case CONSTANT_PACKAGE: p->module_tag = p->module_tag ? p->module_tag : tag; break;
    case CONSTANT_METHOD_HANDLE:
        constant->handle.kind = at[0];
        constant->handle.member = read_u16(at + 1);
        break;
    case CONSTANT_NAME_AND_TYPE:
        constant->member.name = read_u16(at);
        constant->member.descriptor = read_u16(at + 2);
        break;
    default: constant->member.owner = read_u16(at); constant->member.name_and_type = read_u16(at + 2);
    }
    return true;
}

static bool read_entries(Parser *p, uint8_t *tags, Constant *constants) {
    for (uint32_t i = 1; i < p->file->constant_count; i++) {
        tags[i] = parser_u8(p);
        if (!read_entry(p, tags[i], &constants[i])) return false;
        if ((tags[i] == CONSTANT_LONG || tags[i] == CONSTANT_DOUBLE) && ++i == p->file->constant_count)
            return parser_reject(p, "Invalid constant pool entry %u", i - 1);
    }
    return true;
}

static bool expect_tag(Parser *p, uint32_t index, ConstantTag tag) {
    return constant_tag(p->file, index) == tag || parser_reject(p, "Invalid constant pool index %u", index);
}

static bool check_handle_target(Parser *p, uint32_t index) {
    uint32_t kind = p->file->constants[index].handle.kind, member = p->file->constants[index].handle.member;
    if (member == 0 || member >= p->file->constant_count)
        return parser_reject(p, "Invalid constant pool index %u", member);
    if (kind < REF_GET_FIELD || kind > REF_INVOKE_INTERFACE)
        return parser_reject(p, "Bad method handle kind at constant pool index %u", index);
    ConstantTag tag = constant_tag(p->file, member);
    const char *wanted = "a method";
    bool fits = tag == CONSTANT_METHOD;
    if (kind <= REF_PUT_STATIC) {
        wanted = "a field";
        fits = tag == CONSTANT_FIELD;
    } else if (kind == REF_INVOKE_INTERFACE) {
        wanted = "an interface method";
        fits = tag == CONSTANT_INTERFACE_METHOD;
    } else if (kind == REF_INVOKE_STATIC || kind == REF_INVOKE_SPECIAL) {
        fits |= tag == CONSTANT_INTERFACE_METHOD && p->file->major_version >= JAVA_8;
    }
    return fits ||
           parser_fail(p, "Invalid constant pool index %u in class file %s (not %s)", member, p->class_name, wanted);
}

static bool link_name_and_type(Parser *p, Constant *constant) {
    if (!expect_tag(p, constant->member.name_and_type, CONSTANT_NAME_AND_TYPE)) return false;
    const Constant *pair = &p->file->constants[constant->member.name_and_type];
    constant->member.name = pair->member.name;
    constant->member.descriptor = pair->member.descriptor;
    return true;
}

static bool link_entry(Parser *p, uint32_t index, Constant *constant) {
    switch (p->file->tags[index]) {
    case CONSTANT_CLASS:
    case CONSTANT_STRING:
    case CONSTANT_METHOD_TYPE:
        if (!expect_tag(p, constant->bits32, CONSTANT_UTF8)) return false;
        constant->symbol = constant_symbol(p->file, constant->bits32);
        return true;
    case CONSTANT_FIELD:
    case CONSTANT_METHOD:
    case CONSTANT_INTERFACE_METHOD:
        return expect_tag(p, constant->member.owner, CONSTANT_CLASS) && link_name_and_type(p, constant);
    case CONSTANT_DYNAMIC:
    case CONSTANT_INVOKE_DYNAMIC: return link_name_and_type(p, constant);
    case CONSTANT_NAME_AND_TYPE:
        return expect_tag(p, constant->member.name, CONSTANT_UTF8) &&
               expect_tag(p, constant->member.descriptor, CONSTANT_UTF8);
    case CONSTANT_METHOD_HANDLE: return check_handle_target(p, index);
    default: return true;
    }
}

static bool check_name_and_type(Parser *p, uint32_t index) {
    const Symbol *name = constant_member_name(p->file, index), *descriptor = constant_member_descriptor(p->file, index);
    if (!name->length || !descriptor->length) {
        const Constant *pair = &p->file->constants[index];
        return parser_fail(p, "Illegal zero length constant pool entry at %d in class %s",
                           descriptor->length ? pair->member.name : pair->member.descriptor, p->class_name);
    }
    return descriptor->text[0] == '(' ? check_method(p, name, descriptor) : check_field(p, name, descriptor);
}

// The syntax is checked with the NAME_AND_TYPE entry; what is left is whether it is of the right kind.
static bool check_member(Parser *p, uint32_t index, bool is_method) {
    const Symbol *name = constant_member_name(p->file, index), *descriptor = constant_member_descriptor(p->file, index);
    if ((descriptor->text[0] == '(') != is_method)
        return reject_descriptor(p, is_method ? "Method" : "Field", name->text, descriptor);
    if (p->file->tags[index] == CONSTANT_METHOD && name->text[0] == '<' && name != SYMBOL("<init>"))
        return parser_reject(p, "Bad method name at constant pool index %u", p->file->constants[index].member.name);
    return true;
}

static bool check_handle_name(Parser *p, const Constant *constant) {
    uint32_t kind = constant->handle.kind, name = p->file->constants[constant->handle.member].member.name;
    bool is_constructor = constant_symbol(p->file, name) == SYMBOL("<init>");
    if (kind <= REF_PUT_STATIC || is_constructor == (kind == REF_NEW_INVOKE_SPECIAL)) return true;
    return parser_reject(p, "Bad %s name at constant pool index %u", is_constructor ? "method" : "constructor", name);
}

static bool check_entry(Parser *p, uint32_t index) {
    const Constant *constant = &p->file->constants[index];
    switch (p->file->tags[index]) {
    case CONSTANT_CLASS: return check_class_name(p, constant->symbol);
    case CONSTANT_NAME_AND_TYPE: return check_name_and_type(p, index);
    case CONSTANT_FIELD:
    case CONSTANT_DYNAMIC: return check_member(p, index, false);
    case CONSTANT_METHOD:
    case CONSTANT_INTERFACE_METHOD:
    case CONSTANT_INVOKE_DYNAMIC: return check_member(p, index, true);
    case CONSTANT_METHOD_HANDLE: return check_handle_name(p, constant);
    case CONSTANT_METHOD_TYPE: return check_method_descriptor(p, "type", constant->symbol);
    default: return true;
    }
}

bool parse_constant_pool(Parser *p) {
    ClassFile *file = p->file;
    uint32_t count = file->constant_count = parser_u16(p);
    if (count == 0) return parser_reject(p, "Illegal constant pool size %u", count);
    if (!parser_has(p, count)) return false;
    Constant *constants = ARENA_ARRAY(p->arena, Constant, count);
    uint8_t *tags = ARENA_ARRAY(p->arena, uint8_t, count);
    file->constants = constants;
    file->tags = tags;
    if (!read_entries(p, tags, constants)) return false;
    for (uint32_t i = 1; i < count; i++) {
        if (!link_entry(p, i, &constants[i])) return false;
    }
    if (p->how->skip_name_checks) return true;
    for (uint32_t i = 1; i < count; i++) {
        if (!check_entry(p, i)) return false;
    }
    return true;
}
