// The instructions that name a constant, field or class, and the search for an exception's handler.
#include "classfile/opcodes.h"
#include "interpreter/execute.h"
#include "method_area/profile.h"
#include "runtime/allocate.h"
#include "runtime/exception.h"
#include "runtime/known.h"
#include "runtime/loading.h"
#include "runtime/resolve.h"

static Class *class_at(Thread *t, const MethodFrame *frame, uint32_t index) {
    Class *klass = resolved_entry(frame->method->holder, index);
    return LIKELY(klass && class_state(klass) != CLASS_CACHED) ? klass : resolve_class(t, frame->method->holder, index);
}

static bool push_object_constant(Thread *t, MethodFrame *frame, uint32_t index) {
    Class *from = frame->method->holder;
    Handle object = resolved_entry(from, index);
    if (UNLIKELY(!object)) object = resolve_object(t, from, index);
    if (UNLIKELY(!object)) return false;
    BasicType type = from->file->tags[index] == CONSTANT_DYNAMIC
                         ? type_of_descriptor(constant_member_descriptor(from->file, index)->text)
                         : TYPE_REFERENCE;
    Value value = {.ref = *object};
    if (type != TYPE_REFERENCE)
        value = field_load(*object, class_declared_field(object_class(*object), SYMBOL("value"), NULL));
    frame_push_value(frame, type, value);
    return true;
}

bool execute_constant(Thread *t, MethodFrame *frame, uint32_t index) {
    const ClassFile *file = frame->method->holder->file;
    switch (file->tags[index]) {
    case CONSTANT_INTEGER:
    case CONSTANT_FLOAT: frame_push_value(frame, TYPE_INT, (Value){.j = file->constants[index].bits32}); return true;
    case CONSTANT_LONG:
    case CONSTANT_DOUBLE:
        frame_push_value(frame, TYPE_LONG, (Value){.j = (int64_t)file->constants[index].bits64});
        return true;
    case CONSTANT_CLASS: {
        Class *klass = class_at(t, frame, index);
        if (klass) *frame->top++ = slot_of_ref(class_mirror(klass));
        return klass;
    }
    default: return push_object_constant(t, frame, index);
    }
}

static COLD bool throw_wrong_kind_of_field(Thread *t, const Field *field, bool wanted_static) {
    SCRATCH_ARENA(arena);
    exception_throw(t, "java/lang/IncompatibleClassChangeError", "Expected %s field %s.%s",
                    wanted_static ? "static" : "non-static", class_external_name(&arena, field->holder),
                    field->name->text);
    return false;
}

static COLD bool throw_final_field(Thread *t, const Method *method, const Field *field) {
    SCRATCH_ARENA(arena);
    bool is_static = field->access & ACC_STATIC;
    const char *culprit = method->holder != field->holder
                              ? arena_format(&arena, "class (%s) than the field's declaring class",
                                             class_external_name(&arena, method->holder))
                              : arena_format(&arena, "method (%s) than the initializer method %s ", method->name->text,
                                             is_static ? "<clinit>" : "<init>");
    exception_throw(t, "java/lang/IllegalAccessError", "Update to %s final field %s.%s attempted from a different %s",
                    is_static ? "static" : "non-static", class_external_name(&arena, field->holder), field->name->text,
                    culprit);
    return false;
}

bool execute_field_access(Thread *t, MethodFrame *frame) {
    Opcode opcode = *frame->pc;
    bool is_static = opcode == OP_getstatic || opcode == OP_putstatic;
    bool is_write = opcode == OP_putstatic || opcode == OP_putfield;
    uint32_t index = read_u16(frame->pc + 1);
    Field *field = resolved_entry(frame->method->holder, index);
    if (UNLIKELY(!field)) field = resolve_field(t, frame->method->holder, index);
    if (UNLIKELY(!field)) return false;
    if (UNLIKELY(is_static != ((field->access & ACC_STATIC) != 0)))
        return throw_wrong_kind_of_field(t, field, is_static);
    if (is_write && UNLIKELY(!method_may_write(frame->method, field)))
        return throw_final_field(t, frame->method, field);
    if (is_static && !class_initialize(t, field->holder)) return false;

    Value value = NO_VALUE;
    if (is_write) value = slot_value(frame->top -= type_slots(field->type), field->type);
    Ref object = is_static ? class_mirror(field->holder) : slot_ref(--frame->top);
    if (UNLIKELY(!object)) {
        throw_null_pointer(t);
        return false;
    }
    if (is_write) {
        field_store(object, field, value);
    } else {
        frame_push_value(frame, field->type, field_load(object, field));
    }
    return true;
}

static Ref new_instance(Thread *t, Class *klass) {
    if (UNLIKELY(klass->access & (ACC_ABSTRACT | ACC_INTERFACE))) {
        SCRATCH_ARENA(arena);
        exception_throw(t, "java/lang/InstantiationError", "%s", class_external_name(&arena, klass));
        return 0;
    }
    return class_initialize(t, klass) ? object_new(t, klass) : 0;
}

static Ref new_multi_array(Thread *t, MethodFrame *frame, Class *klass) {
    uint32_t dimensions = frame->pc[3];
    int32_t lengths[dimensions];
    frame->top -= dimensions;
    for (uint32_t i = 0; i < dimensions; i++) lengths[i] = slot_int(frame->top + i);
    return array_new_multi(t, klass, lengths, dimensions);
}

static Ref allocate(Thread *t, MethodFrame *frame) {
    Opcode opcode = *frame->pc;
    if (opcode == OP_newarray)
        return array_new(t, primitive_array_class(type_of_array_code(frame->pc[1])), slot_int(--frame->top));
    Class *klass = class_at(t, frame, read_u16(frame->pc + 1));
    if (!klass) return 0;
    if (opcode == OP_new) return new_instance(t, klass);
    if (opcode == OP_anewarray) return array_new(t, class_array_of(klass), slot_int(--frame->top));
    return new_multi_array(t, frame, klass);
}

bool execute_allocation(Thread *t, MethodFrame *frame) {
    Ref object = allocate(t, frame);
    if (object) *frame->top++ = slot_of_ref(object);
    return object;
}

bool execute_type_check(Thread *t, MethodFrame *frame) {
    Slot *operand = frame->top - 1;
    bool is_instance = false;
    if (slot_ref(operand)) {
        Class *wanted = class_at(t, frame, read_u16(frame->pc + 1));
        if (!wanted) return false;
        Class *found = object_class(slot_ref(operand));
        profile_note_class(frame_profile(frame), narrow(found));
        is_instance = class_is_subtype(found, wanted);
        if (*frame->pc == OP_checkcast && UNLIKELY(!is_instance)) {
            throw_class_cast(t, found, wanted);
            return false;
        }
    }
    if (*frame->pc == OP_instanceof) *operand = slot_of_int(is_instance);
    return true;
}

bool execute_handler_search(Thread *t, MethodFrame *frame) {
    const MethodInfo *info = frame->method->info;
    uint32_t bci = (uint32_t)(frame->pc - info->code);
    Slot *thrown = frame->slots + frame_first_operand(frame->method);
    *thrown = slot_of_ref(exception_take(t));
    frame->top = thrown + 1;
    for (const ExceptionHandler *entry = info->handlers; entry < info->handlers + info->handler_count; entry++) {
        if (bci < entry->start || bci >= entry->end) continue;
        if (entry->catch_type) {
            Class *caught = class_at(t, frame, entry->catch_type);
            // A catch type that cannot be resolved replaces the exception with the linkage error.
            if (!caught) *thrown = slot_of_ref(exception_take(t));
            if (!caught || !object_is_instance(slot_ref(thrown), caught)) continue;
        }
        frame->method->profile[info->code_length + PROFILE_CATCHES]++;
        frame->pc = info->code + entry->handler;
        return true;
    }
    t->exception = slot_ref(thrown);
    return false;
}
