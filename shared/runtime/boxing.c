#include "runtime/boxing.h"

#include "runtime/allocate.h"
#include "runtime/known.h"
#include "runtime/loading.h"

#include <string.h>

#define EACH_BOX(X)                                                                                                    \
    X(TYPE_INT, "java/lang/Integer")                                                                                   \
    X(TYPE_LONG, "java/lang/Long")                                                                                     \
    X(TYPE_BOOLEAN, "java/lang/Boolean")                                                                               \
    X(TYPE_DOUBLE, "java/lang/Double")                                                                                 \
    X(TYPE_CHAR, "java/lang/Character")                                                                                \
    X(TYPE_FLOAT, "java/lang/Float")                                                                                   \
    X(TYPE_BYTE, "java/lang/Byte")                                                                                     \
    X(TYPE_SHORT, "java/lang/Short")

Class *box_class(BasicType type) {
    switch (type) {
#define CLASS_OF(box, name)                                                                                            \
    case box: return KNOWN_CLASS(name);
        EACH_BOX(CLASS_OF)
    default: return KNOWN_CLASS("java/lang/Void");
    }
}

// By name, so that asking loads nothing. Only the boot loader can define classes in java.lang.
BasicType box_type(const Class *klass) {
#define TYPE_OF(box, box_name)                                                                                         \
    if (klass->name == SYMBOL(box_name)) return box;
    EACH_BOX(TYPE_OF)
    return TYPE_REFERENCE;
}

const Field *box_field(BasicType type) {
    switch (type) {
#define FIELD_OF(box, name)                                                                                            \
    case box: return KNOWN_FIELD(name, "value");
        EACH_BOX(FIELD_OF)
    default: fatal("no box holds type %c", type);
    }
}

Ref box_new(Thread *t, BasicType type, Value value) {
    if (type == TYPE_REFERENCE) return value.ref;
    if (type == TYPE_VOID) return 0;
    Class *klass = box_class(type);
    if (!class_initialize(t, klass)) return 0;
    Ref box = object_new(t, klass);
    if (box) field_store(box, box_field(type), value);
    return box;
}

Ref box_find_cached(BasicType type, Value value) {
    enum { LEAST_CACHED = -128 };
    const Field *field = type == TYPE_INT ? KNOWN_FIELD("java/lang/Integer$IntegerCache", "cache")
                                          : KNOWN_FIELD("java/lang/Long$LongCache", "cache");
    Ref cache = class_is_initialized(field->holder) ? field_load(class_mirror(field->holder), field).ref : 0;
    uint64_t index = (uint64_t)(type == TYPE_INT ? value.i : value.j) - (uint64_t)LEAST_CACHED;
    return cache && index < (uint64_t)array_length(cache) ? ARRAY_DATA(Ref, cache)[index] : 0;
}

Value box_value(Ref box) { return field_load(box, box_field(box_type(object_class(box)))); }

static bool type_widens(BasicType from, BasicType to) {
    static const char ladder[] = {TYPE_BYTE, TYPE_SHORT, TYPE_INT, TYPE_LONG, TYPE_FLOAT, TYPE_DOUBLE, 0};
    const char *rung = strchr(ladder, from == TYPE_CHAR ? TYPE_SHORT : from);
    return rung && strchr(rung + 1, to);
}

bool value_widen(Value *value, BasicType from, BasicType to) {
    if (from == to) return true;
    if (!type_widens(from, to)) return false;
    int64_t whole = from == TYPE_LONG ? value->j : value->i;
    if (to == TYPE_DOUBLE) {
        value->d = from == TYPE_FLOAT ? (double)value->f : (double)whole;
    } else if (to == TYPE_FLOAT) {
        value->f = (float)whole;
    } else {
        value->j = whole;
    }
    return true;
}

bool box_unwrap(Ref object, BasicType to, Value *value) {
    BasicType from = object ? box_type(object_class(object)) : TYPE_REFERENCE;
    if (from == TYPE_REFERENCE) return false;
    *value = field_load(object, box_field(from));
    return value_widen(value, from, to);
}
