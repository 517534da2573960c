// The conversions between a lambda's interface and its implementation: widening, boxing, unboxing and casts.
#include "runtime/direct/generator.h"

#include "runtime/boxing.h"
#include "runtime/known.h"

static bool is_primitive(const Class *klass) { return klass->kind == KIND_PRIMITIVE; }

static bool widens(BasicType from, BasicType to) {
    Value any = NO_VALUE;
    return value_widen(&any, from, to);
}

bool is_adaptable(const Class *from, const Class *to, bool strict) {
    if (from == to) return true;
    if (from->type == TYPE_VOID || to->type == TYPE_VOID) return false;
    if (is_primitive(from))
        return is_primitive(to) ? widens(from->type, to->type) : class_is_subtype(box_class(from->type), to);
    if (!is_primitive(to)) return !strict || class_is_subtype(from, to);
    return box_type(from) == TYPE_REFERENCE ? !strict : widens(box_type(from), to->type);
}

static void widen_primitive(Generator *g, BasicType from, BasicType to) {
    g->writer.failed |= !widens(from, to);
    if (from == to) return;
    if (to == TYPE_LONG) emit(&g->writer, OP_i2l);
    if (to == TYPE_FLOAT) emit(&g->writer, from == TYPE_LONG ? OP_l2f : OP_i2f);
    if (to == TYPE_DOUBLE) emit(&g->writer, from == TYPE_LONG ? OP_l2d : from == TYPE_FLOAT ? OP_f2d : OP_i2d);
}

// The verifier lets any object pass for an interface, so a declared type proves nothing about one.
static void cast(Generator *g, const Class *from, Class *to) {
    if (from == to || (!class_is_interface(to) && class_is_subtype(from, to))) return;
    emit_indexed(&g->writer, OP_checkcast, generator_class(g, to));
}

static void box(Generator *g, BasicType from, Class *to) {
    BasicType boxed = box_type(to) == TYPE_REFERENCE ? from : box_type(to);
    const char *name = box_class(boxed)->name->text;
    widen_primitive(g, from, boxed);
    if (g->writer.failed) return;
    generator_call(g, name, "valueOf", arena_format(g->arena, "(%c)L%s;", boxed, name));
    g->writer.failed |= !class_is_subtype(box_class(boxed), to);
}

static bool is_numeric(BasicType type) { return type != TYPE_BOOLEAN && type != TYPE_CHAR; }

static void call_unboxer(Generator *g, Class *owner, BasicType result) {
    const Symbol *name = symbol_of(arena_format(g->arena, "%sValue", type_name(result)));
    const Symbol *descriptor = symbol_of(arena_format(g->arena, "()%c", result));
    generator_invoke(g, OP_invokevirtual, owner, class_declared_method(owner, name, descriptor));
}

static void unbox(Generator *g, Class *from, BasicType to) {
    BasicType boxed = box_type(from);
    if (boxed == TYPE_REFERENCE) {
        Class *owner = is_numeric(to) ? KNOWN_CLASS("java/lang/Number") : box_class(to);
        cast(g, from, owner);
        call_unboxer(g, owner, to);
    } else {
        call_unboxer(g, from, boxed);
        widen_primitive(g, boxed, to);
    }
}

void generator_adapt(Generator *g, Class *from, Class *through, Class *to) {
    if (to->type == TYPE_VOID) {
        emit_pop(&g->writer, from->type);
    } else if (is_primitive(from) && is_primitive(to)) {
        widen_primitive(g, from->type, to->type);
    } else if (is_primitive(from)) {
        box(g, from->type, to);
    } else {
        Class *known = is_primitive(through) ? from : through;
        cast(g, from, known);
        if (is_primitive(to)) {
            unbox(g, known, to->type);
        } else {
            cast(g, known, to);
        }
    }
}
