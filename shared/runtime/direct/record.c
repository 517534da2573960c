// The equals, hashCode and toString that ObjectMethods gives a record, from the fields that the site lists.
#include "runtime/direct/generator.h"

#include "runtime/boxing.h"
#include "runtime/known.h"
#include "runtime/reflection.h"
#include "runtime/resolve.h"
#include <string.h>

enum { THIS = 0, OTHER = 1, HASH_MULTIPLIER = 31 };

typedef struct Record {
    const char *names;  // Of the components, with ';' between them.
    VECTOR(Field *) fields;
} Record;

static bool take_component(Generator *g, Record *record) {
    uint16_t index = generator_take(g, CONSTANT_METHOD_HANDLE);
    const Constant *constants = g->host->file->constants;
    if (!index || constants[index].handle.kind != REF_GET_FIELD) return false;
    Field *field = resolve_field(g->thread, g->host, constants[index].handle.member);
    if (!field || field->holder != g->host || (field->access & ACC_STATIC)) return false;
    VECTOR_PUSH(g->arena, &record->fields, field);
    return generator_load_accessible(g, field->descriptor->text) != NULL;
}

static bool take_record(Generator *g, Record *record) {
    uint16_t klass = generator_take(g, CONSTANT_CLASS), names = generator_take(g, CONSTANT_STRING);
    if (!klass || !names || resolve_class(g->thread, g->host, klass) != g->host) return false;
    record->names = constant_symbol(g->host->file, names)->text;
    while (!generator_took_all(g)) {
        if (!take_component(g, record)) return false;
    }
    return true;
}

static void load_component(Generator *g, uint32_t local, Field *field) {
    emit_load(&g->writer, TYPE_REFERENCE, local);
    generator_get_field(g, field);
}

// Returns `result` unless `branch` is taken.
static void return_unless(ClassWriter *w, Opcode branch, bool result) {
    Label go_on = emit_branch(w, branch);
    emit_int(w, result);
    emit_return(w, TYPE_BOOLEAN);
    emit_label(w, go_on);
}

// Takes two values from the stack, and returns the branch that is then taken if they were equal.
static Opcode compare(Generator *g, BasicType type) {
    switch (type) {
    case TYPE_REFERENCE:
        generator_call(g, "java/util/Objects", "equals", "(" OBJECT_TYPE OBJECT_TYPE ")Z");
        return OP_ifne;
    case TYPE_FLOAT: generator_call(g, "java/lang/Float", "compare", "(FF)I"); return OP_ifeq;
    case TYPE_DOUBLE: generator_call(g, "java/lang/Double", "compare", "(DD)I"); return OP_ifeq;
    case TYPE_LONG: emit(&g->writer, OP_lcmp); return OP_ifeq;
    default: return OP_if_icmpeq;
    }
}

// The JDK compares the last component first, and a component's own equals can tell.
static void write_equals(Generator *g, const Record *record) {
    ClassWriter *w = &g->writer;
    emit_load(w, TYPE_REFERENCE, THIS);
    emit_load(w, TYPE_REFERENCE, OTHER);
    return_unless(w, OP_if_acmpne, true);
    emit_load(w, TYPE_REFERENCE, OTHER);
    emit_indexed(w, OP_instanceof, generator_class(g, g->host));
    return_unless(w, OP_ifne, false);
    for (uint32_t i = record->fields.count; i--;) {
        load_component(g, THIS, record->fields.items[i]);
        load_component(g, OTHER, record->fields.items[i]);
        return_unless(w, compare(g, record->fields.items[i]->type), false);
    }
    emit_int(w, true);
}

static void hash_value(Generator *g, BasicType type) {
    if (type == TYPE_REFERENCE) {
        generator_call(g, "java/util/Objects", "hashCode", "(" OBJECT_TYPE ")I");
    } else if (!strchr("BCSI", type)) {
        generator_call(g, box_class(type)->name->text, "hashCode", arena_format(g->arena, "(%c)I", type));
    }
}

static void write_hash_code(Generator *g, const Record *record) {
    emit_int(&g->writer, 0);
    VECTOR_EACH (field, &record->fields) {
        emit_int(&g->writer, HASH_MULTIPLIER);
        emit(&g->writer, OP_imul);
        load_component(g, THIS, *field);
        hash_value(g, (*field)->type);
        emit(&g->writer, OP_iadd);
    }
}

// As Class.getSimpleName gives it.
static const char *simple_name(const Class *klass) {
    uint16_t inner_name = class_own_inner_entry(klass).simple_name;
    if (inner_name) return constant_symbol(klass->file, inner_name)->text;
    const char *last_slash = strrchr(klass->name->text, '/');
    return last_slash ? last_slash + 1 : klass->name->text;
}

static void write_to_string(Generator *g, const Record *record) {
    ConcatPart *parts = ARENA_ARRAY(g->arena, ConcatPart, record->fields.count);
    const char *before = arena_format(g->arena, "%s[", simple_name(g->host)), *name = record->names;
    for (uint32_t i = 0; i < record->fields.count; i++, before = ", ") {
        int length = (int)strcspn(name, ";");
        g->writer.failed |= length == 0;
        load_component(g, THIS, record->fields.items[i]);
        const char *prefix = arena_format(g->arena, "%s%.*s=", before, length, name);
        parts[i] = generator_concat_part(g, prefix, record->fields.items[i]->type);
        name += length + (name[length] == ';');
    }
    g->writer.failed |= *name != 0;
    generator_concat(g, parts, record->fields.count,
                     record->fields.count ? "]" : arena_format(g->arena, "%s]", before));
}

// Whether the site is `name`, takes the record and then `other` unless that is NULL, and gives `result`.
static bool site_is(const Generator *g, const Symbol *name, const Class *other, const Class *result) {
    const LoadedType *type = &g->site_type;
    return g->site_name == name && type->result == result && type->parameters.count == (other ? 2 : 1) &&
           type->parameters.items[THIS] == g->host && (!other || type->parameters.items[OTHER] == other);
}

bool generate_record_method(Generator *g) {
    Record record = {0};
    if (g->host->hidden || !take_record(g, &record)) return false;
    generator_start(g, "Record");
    generator_begin_target(g);
    if (site_is(g, SYMBOL("equals"), KNOWN_CLASS("java/lang/Object"), primitive_class(TYPE_BOOLEAN))) {
        write_equals(g, &record);
    } else if (site_is(g, SYMBOL("hashCode"), NULL, primitive_class(TYPE_INT))) {
        write_hash_code(g, &record);
    } else if (site_is(g, SYMBOL("toString"), NULL, KNOWN_CLASS("java/lang/String"))) {
        write_to_string(g, &record);
    } else {
        return false;
    }
    emit_return(&g->writer, g->site_type.result->type);
    writer_end_method(&g->writer);
    return true;
}
