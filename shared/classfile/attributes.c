// Lists of attributes (JVMS 4.7): checking them, and finding one later.
#include "classfile/parser.h"

typedef enum Place {
    IN_CLASS = 1 << 0,
    IN_INSTANCE_FIELD = 1 << 1,
    IN_STATIC_FIELD = 1 << 2,
    IN_METHOD = 1 << 3,
    IN_CODE = 1 << 4,
    IN_COMPONENT = 1 << 5,
    IN_FIELD = IN_INSTANCE_FIELD | IN_STATIC_FIELD,
    IN_DECLARATION = IN_CLASS | IN_FIELD | IN_METHOD | IN_COMPONENT,
} Place;

typedef enum AttributeKind {
#define ATTRIBUTE(name, ...) ATTRIBUTE_##name,
#include "classfile/attributes.def"
#undef ATTRIBUTE
    ATTRIBUTE_UNKNOWN
} AttributeKind;

static const struct {
    const char *name;
    uint8_t since, places;
    bool may_repeat;
} kinds[ATTRIBUTE_UNKNOWN] = {
#define ATTRIBUTE(name, ...) {#name, __VA_ARGS__},
#include "classfile/attributes.def"
#undef ATTRIBUTE
};

static LAYERED const Symbol *kind_names[ATTRIBUTE_UNKNOWN];

// Whose list is being parsed.
typedef struct Owner {
    Place place;
    FieldInfo *field;
    MethodInfo *method;
    uint32_t seen;  // A bit for each AttributeKind.
} Owner;

static AttributeKind kind_of(const Symbol *name) {
    AttributeKind kind = 0;
    for (; kind < ATTRIBUTE_UNKNOWN; kind++) {
        const Symbol *known = LOAD_ACQUIRE(&kind_names[kind]);
        if (UNLIKELY(!known)) STORE_RELEASE(&kind_names[kind], known = symbol_of(kinds[kind].name));
        if (known == name) break;
    }
    return kind;
}

static bool has_seen(const Owner *owner, AttributeKind kind) { return owner->seen & 1U << kind; }

static const char *place_name(Place place) {
    switch (place) {
    case IN_CLASS: return "classfile";
    case IN_METHOD: return "method";
    case IN_CODE: return "code";
    case IN_COMPONENT: return "Record component";
    default: return "field";
    }
}

static bool reject_name(Parser *p, Place place, uint32_t index) {
    if (place == IN_CLASS) return parser_reject(p, "Attribute name has bad constant pool index %u", index);
    if (place & IN_FIELD) return parser_reject(p, "Invalid field attribute index %u", index);
    return parser_reject(p, "Invalid %s attribute name index %u", place == IN_COMPONENT ? "Record" : place_name(place),
                         index);
}

static bool reject_repeat(Parser *p, Place place, AttributeKind kind) {
    if (kind == ATTRIBUTE_ConstantValue) return parser_reject(p, "Duplicate ConstantValue attribute");
    if (place == IN_CLASS || kinds[kind].since != JAVA_5)
        return parser_reject(p, "Multiple %s attributes", kinds[kind].name);
    return parser_reject(p, "Multiple %s attributes for %s", kinds[kind].name, place_name(place));
}

static bool reject_length(Parser *p, Place place, AttributeKind kind, Attribute body) {
    return parser_reject(p, "Invalid %s %s attribute length %zu", kinds[kind].name, place_name(place), body.length);
}

static ConstantTag tag_for_type(const Symbol *descriptor) {
    switch (type_of_descriptor(descriptor->text)) {
    case TYPE_LONG: return CONSTANT_LONG;
    case TYPE_FLOAT: return CONSTANT_FLOAT;
    case TYPE_DOUBLE: return CONSTANT_DOUBLE;
    case TYPE_REFERENCE: return CONSTANT_STRING;
    default: return CONSTANT_INTEGER;
    }
}

static bool parse_constant_value(Parser *p, FieldInfo *field, Attribute body) {
    if (body.length != 2) return reject_length(p, IN_FIELD, ATTRIBUTE_ConstantValue, body);
    uint32_t index = field->constant_value = read_u16(body.data);
    if (index == 0 || index >= p->file->constant_count)
        return parser_reject(p, "Bad initial value index %u in ConstantValue attribute", index);
    if (field->descriptor->text[0] == '[') return parser_reject(p, "Unable to set initial value %u", index);
    ConstantTag tag = tag_for_type(field->descriptor);
    bool fits = constant_tag(p->file, index) == tag;
    if (tag != CONSTANT_STRING) return fits || parser_reject(p, "Inconsistent constant value type");
    return (fits && field->descriptor == SYMBOL("Ljava/lang/String;")) || parser_reject(p, "Bad string initial value");
}

static bool check_signature(Parser *p, Place place, Attribute body) {
    if (body.length != 2) {
        if (place & IN_FIELD) return parser_reject(p, "Wrong size %zu for field's Signature attribute", body.length);
        return parser_reject(p, "%s Signature attribute length %zu%s", place == IN_CLASS ? "Wrong" : "Invalid",
                             body.length, place == IN_COMPONENT ? " in Record component" : "");
    }
    uint32_t index = read_u16(body.data);
    if (constant_tag(p->file, index) == CONSTANT_UTF8) return true;
    if (place == IN_CLASS) return parser_reject(p, "Invalid constant pool index %u in Signature attribute", index);
    return parser_reject(p, "Invalid Signature attribute at constant pool index %u", index);
}

static bool parse_source_file(Parser *p, Attribute body) {
    if (body.length != 2) return parser_reject(p, "Wrong SourceFile attribute length");
    uint32_t index = read_u16(body.data);
    if (constant_tag(p->file, index) != CONSTANT_UTF8)
        return parser_reject(p, "Invalid SourceFile attribute at constant pool index %u", index);
    p->file->source_file = constant_symbol(p->file, index);
    return true;
}

static bool check_class_index(Parser *p, AttributeKind kind, uint32_t index) {
    if (constant_tag(p->file, index) == CONSTANT_CLASS) return true;
    if (kind == ATTRIBUTE_Exceptions) return parser_reject(p, "Exception name has bad type at constant pool %u", index);
    const char *role = kind == ATTRIBUTE_NestHost      ? "Nest-host"
                       : kind == ATTRIBUTE_NestMembers ? "Nest member"
                                                       : "Permitted subclass";
    return parser_reject(p, "%s class_info_index %u has bad constant type", role, index);
}

static bool check_class_list(Parser *p, AttributeKind kind, Attribute body) {
    if (body.length < 2 || body.length != 2 + 2 * (size_t)read_u16(body.data)) {
        if (kind == ATTRIBUTE_Exceptions) return parser_reject(p, "Exceptions attribute has wrong length");
        return parser_reject(p, "Wrong %s attribute length", kinds[kind].name);
    }
    for (size_t at = 2; at < body.length; at += 2) {
        if (!check_class_index(p, kind, read_u16(body.data + at))) return false;
    }
    return true;
}

static bool check_class_attribute(Parser *p, const Owner *owner, AttributeKind kind, Attribute body) {
    switch (kind) {
    case ATTRIBUTE_SourceFile: return parse_source_file(p, body);
    case ATTRIBUTE_InnerClasses: return check_inner_classes(p, body);
    case ATTRIBUTE_EnclosingMethod: return check_enclosing_method(p, body);
    case ATTRIBUTE_BootstrapMethods: return parse_bootstrap_methods(p, body);
    case ATTRIBUTE_NestHost:
        if (has_seen(owner, ATTRIBUTE_NestMembers))
            return parser_reject(p, "Conflicting NestMembers and NestHost attributes");
        if (body.length != 2) return parser_reject(p, "Wrong NestHost attribute length");
        return check_class_index(p, kind, read_u16(body.data));
    case ATTRIBUTE_NestMembers:
        if (has_seen(owner, ATTRIBUTE_NestHost))
            return parser_reject(p, "Conflicting NestHost and NestMembers attributes");
        return check_class_list(p, kind, body);
    case ATTRIBUTE_PermittedSubclasses:
        if (p->file->access & ACC_FINAL)
            return parser_fail(p, "PermittedSubclasses attribute in final class file %s", p->class_name);
        return check_class_list(p, kind, body);
    case ATTRIBUTE_Record:
        p->at = body.data;
        return check_record(p) &&
               (p->at == body.data + body.length || parser_reject(p, "Record attribute has wrong length"));
    default: return true;
    }
}

static bool check_method_attribute(Parser *p, MethodInfo *method, AttributeKind kind, Attribute body) {
    switch (kind) {
    case ATTRIBUTE_Code:
        p->at = body.data;
        return parse_code(p, method) &&
               (p->at == body.data + body.length || parser_reject(p, "Code segment has wrong length"));
    case ATTRIBUTE_LineNumberTable: return check_line_numbers(p, method, body);
    case ATTRIBUTE_LocalVariableTable: return check_variable_table(p, method, body, false);
    case ATTRIBUTE_LocalVariableTypeTable: return check_variable_table(p, method, body, true);
    case ATTRIBUTE_Exceptions: return check_class_list(p, kind, body);
    case ATTRIBUTE_MethodParameters:
        return (body.length && body.length == 1 + 4 * (size_t)body.data[0]) ||
               parser_fail(p, "Invalid MethodParameters method attribute length %zu in class file", body.length);
    default: return true;
    }
}

static void note_hints(const Parser *p, const Owner *owner, Attribute annotations) {
    if (owner->field) owner->field->hints = hints_of_annotations(p->file, annotations);
    if (owner->method) owner->method->hints = hints_of_annotations(p->file, annotations);
}

static bool check_attribute(Parser *p, const Owner *owner, AttributeKind kind, Attribute body) {
    if (kind == ATTRIBUTE_Signature) return check_signature(p, owner->place, body);
    if (kind == ATTRIBUTE_Deprecated || kind == ATTRIBUTE_Synthetic)
        return !body.length || reject_length(p, owner->place, kind, body);
    if (kind == ATTRIBUTE_RuntimeVisibleAnnotations && p->how->trusted) note_hints(p, owner, body);
    if (owner->field) return kind != ATTRIBUTE_ConstantValue || parse_constant_value(p, owner->field, body);
    return owner->method ? check_method_attribute(p, owner->method, kind, body)
                         : check_class_attribute(p, owner, kind, body);
}

static bool parse_attribute(Parser *p, Owner *owner) {
    const uint8_t *header = parser_take(p, 6);
    if (!header) return false;
    uint32_t name = read_u16(header);
    if (constant_tag(p->file, name) != CONSTANT_UTF8) return reject_name(p, owner->place, name);
    Attribute body = {p->at, read_u32(header + 2)};
    if (!parser_take(p, body.length)) return false;
    AttributeKind kind = kind_of(constant_symbol(p->file, name));
    if (kind == ATTRIBUTE_UNKNOWN || !(kinds[kind].places & owner->place)) return true;
    if (p->file->major_version < kinds[kind].since) return true;
    if (has_seen(owner, kind) && !kinds[kind].may_repeat) return reject_repeat(p, owner->place, kind);
    owner->seen |= 1U << kind;
    return check_attribute(p, owner, kind, body);
}

static bool parse_list(Parser *p, Owner *owner) {
    for (uint32_t count = parser_u16(p); count; count--) {
        if (!parse_attribute(p, owner)) return false;
    }
    return parser_ok(p);
}

static bool check_bootstrap_indexes(Parser *p, bool has_attribute) {
    const ClassFile *file = p->file;
    for (uint32_t i = 1; i < file->constant_count; i++) {
        if (file->tags[i] != CONSTANT_DYNAMIC && file->tags[i] != CONSTANT_INVOKE_DYNAMIC) continue;
        if (file->constants[i].member.owner < file->bootstrap_count) continue;
        return parser_reject(p,
                             has_attribute ? "Short length on BootstrapMethods" : "Missing BootstrapMethods attribute");
    }
    return true;
}

bool parse_class_attributes(Parser *p) {
    Owner owner = {.place = IN_CLASS};
    p->file->attributes = p->at;
    if (!parse_list(p, &owner)) return false;
    if (has_seen(&owner, ATTRIBUTE_Synthetic)) p->file->access |= ACC_SYNTHETIC;
    return check_bootstrap_indexes(p, has_seen(&owner, ATTRIBUTE_BootstrapMethods));
}

bool parse_field_attributes(Parser *p, FieldInfo *field) {
    Owner owner = {.place = field->access & ACC_STATIC ? IN_STATIC_FIELD : IN_INSTANCE_FIELD, .field = field};
    field->attributes = p->at;
    if (!parse_list(p, &owner)) return false;
    if (has_seen(&owner, ATTRIBUTE_Synthetic)) field->access |= ACC_SYNTHETIC;
    return true;
}

bool parse_method_attributes(Parser *p, MethodInfo *method) {
    Owner owner = {.place = IN_METHOD, .method = method};
    method->attributes = p->at;
    if (!parse_list(p, &owner)) return false;
    if (has_seen(&owner, ATTRIBUTE_Synthetic)) method->access |= ACC_SYNTHETIC;
    return true;
}

bool parse_code_attributes(Parser *p, MethodInfo *method) {
    Owner owner = {.place = IN_CODE, .method = method};
    method->code_attributes = p->at;
    return parse_list(p, &owner) &&
           (!has_seen(&owner, ATTRIBUTE_LocalVariableTable) || check_variables_agree(p, method));
}

bool parse_component_attributes(Parser *p) { return parse_list(p, &(Owner){.place = IN_COMPONENT}); }

AttributeCursor attributes_of(const uint8_t *attributes) {
    return attributes ? (AttributeCursor){NULL, {attributes, 2}, read_u16(attributes)} : (AttributeCursor){0};
}

bool attributes_next(const ClassFile *file, AttributeCursor *cursor) {
    if (!cursor->remaining) return false;
    const uint8_t *header = cursor->body.data + cursor->body.length;
    *cursor = (AttributeCursor){
        constant_symbol(file, read_u16(header)), {header + 6, read_u32(header + 2)}, cursor->remaining - 1};
    return true;
}

static bool is_too_new(const ClassFile *file, const Symbol *name) {
    if (file->major_version >= JAVA_17) return false;
    AttributeKind kind = kind_of(name);
    return kind != ATTRIBUTE_UNKNOWN && file->major_version < kinds[kind].since;
}

Attribute attribute_find(const ClassFile *file, const uint8_t *attributes, const Symbol *name) {
    for (AttributeCursor each = attributes_of(attributes); attributes_next(file, &each);) {
        if (each.name == name) return is_too_new(file, name) ? (Attribute){0} : each.body;
    }
    return (Attribute){0};
}
