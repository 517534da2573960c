#include "classfile/class_writer.h"

#include <string.h>

static void put_bytes(ClassWriter *w, ByteList *list, const void *data, size_t length) {
    if (!length) return;
    while (list->count + length > list->capacity) list->items = vector_grow(w->arena, list->items, &list->capacity, 1);
    memcpy(list->items + list->count, data, length);
    list->count += (uint32_t)length;
}

static void put_u8(ClassWriter *w, ByteList *list, uint8_t value) { VECTOR_PUSH(w->arena, list, value); }

// Every count, length and index of a class file passes through here, and so is checked in one place.
static void put_u16(ClassWriter *w, ByteList *list, size_t value) {
    w->failed |= value > UINT16_MAX;
    put_u8(w, list, (uint8_t)(value >> 8));
    put_u8(w, list, (uint8_t)value);
}

static void put_u32(ClassWriter *w, ByteList *list, uint32_t value) {
    put_u16(w, list, value >> 16);
    put_u16(w, list, value & UINT16_MAX);
}

static void put_counted(ClassWriter *w, ByteList *list, const CountedBytes *items) {
    put_u16(w, list, items->count);
    put_bytes(w, list, items->bytes.items, items->bytes.count);
}

static uint32_t begin_constant(ClassWriter *w, ConstantTag tag) {
    put_u8(w, &w->pool.bytes, tag);
    return w->pool.bytes.count - 1;
}

// Takes the entry at the end of the pool back if it has an equal.
static uint16_t end_constant(ClassWriter *w, uint32_t start) {
    ByteList *pool = &w->pool.bytes;
    WrittenConstant added = {start, pool->count - start, (uint16_t)w->pool.count};
    VECTOR_EACH (old, &w->constants) {
        if (old->length != added.length || memcmp(pool->items + old->start, pool->items + start, added.length) != 0)
            continue;
        pool->count = start;
        return old->index;
    }
    VECTOR_PUSH(w->arena, &w->constants, added);
    w->pool.count += pool->items[start] == CONSTANT_LONG ? 2 : 1;
    return added.index;
}

static uint16_t utf8_constant(ClassWriter *w, const char *text) {
    uint32_t start = begin_constant(w, CONSTANT_UTF8);
    put_u16(w, &w->pool.bytes, strlen(text));
    put_bytes(w, &w->pool.bytes, text, strlen(text));
    return end_constant(w, start);
}

static uint16_t text_constant(ClassWriter *w, ConstantTag tag, const char *text) {
    uint16_t index = utf8_constant(w, text);
    uint32_t start = begin_constant(w, tag);
    put_u16(w, &w->pool.bytes, index);
    return end_constant(w, start);
}

static uint16_t pair_constant(ClassWriter *w, ConstantTag tag, uint16_t first, uint16_t second) {
    uint32_t start = begin_constant(w, tag);
    put_u16(w, &w->pool.bytes, first);
    put_u16(w, &w->pool.bytes, second);
    return end_constant(w, start);
}

uint16_t writer_class(ClassWriter *w, const char *name) { return text_constant(w, CONSTANT_CLASS, name); }

uint16_t writer_member(ClassWriter *w, ConstantTag tag, uint16_t owner, const char *name, const char *descriptor) {
    uint16_t name_index = utf8_constant(w, name), descriptor_index = utf8_constant(w, descriptor);
    return pair_constant(w, tag, owner, pair_constant(w, CONSTANT_NAME_AND_TYPE, name_index, descriptor_index));
}

void writer_start(ClassWriter *w, Arena *arena, uint16_t access, const char *name) {
    *w = (ClassWriter){.arena = arena, .access = access, .pool.count = 1};
    w->this_class = writer_class(w, name);
    w->super_class = writer_class(w, "java/lang/Object");
}

Bytes writer_finish(ClassWriter *w) {
    ByteList file = {0};
    put_u32(w, &file, 0xcafebabe);
    put_u32(w, &file, JAVA_17);
    put_counted(w, &file, &w->pool);
    put_u16(w, &file, w->access);
    put_u16(w, &file, w->this_class);
    put_u16(w, &file, w->super_class);
    put_counted(w, &file, &w->interfaces);
    put_counted(w, &file, &w->fields);
    put_counted(w, &file, &w->methods);
    put_u16(w, &file, 0);
    return w->failed ? (Bytes){0} : (Bytes){file.items, file.count};
}

void writer_add_interface(ClassWriter *w, uint16_t class_index) {
    for (size_t i = 0; i < w->interfaces.count; i++) {
        if (read_u16(w->interfaces.bytes.items + 2 * i) == class_index) return;
    }
    put_u16(w, &w->interfaces.bytes, class_index);
    w->interfaces.count++;
}

static void put_member(ClassWriter *w, CountedBytes *members, uint16_t access, const char *name,
                       const char *descriptor) {
    members->count++;
    put_u16(w, &members->bytes, access);
    put_u16(w, &members->bytes, utf8_constant(w, name));
    put_u16(w, &members->bytes, utf8_constant(w, descriptor));
}

void writer_add_field(ClassWriter *w, uint16_t access, const char *name, const char *descriptor) {
    put_member(w, &w->fields, access, name, descriptor);
    put_u16(w, &w->fields.bytes, 0);
}

void writer_begin_method(ClassWriter *w, uint16_t access, const char *name, const Symbol *descriptor) {
    put_member(w, &w->methods, access, name, descriptor->text);
    w->code.count = w->stack = w->max_stack = 0;
    w->max_locals = descriptor_parameter_slots(descriptor) + !(access & ACC_STATIC);
}

void writer_end_method(ClassWriter *w) {
    enum { BYTES_AROUND_CODE = 12 };
    ByteList *out = &w->methods.bytes;
    put_u16(w, out, 1);
    put_u16(w, out, utf8_constant(w, "Code"));
    put_u32(w, out, w->code.count + BYTES_AROUND_CODE);
    put_u16(w, out, w->max_stack);
    put_u16(w, out, w->max_locals);
    put_u16(w, out, 0);
    put_u16(w, out, w->code.count);
    put_bytes(w, out, w->code.items, w->code.count);
    put_u32(w, out, 0);  // No handlers and no attributes.
}

uint32_t writer_new_local(ClassWriter *w, BasicType type) {
    w->max_locals += type_slots(type);
    return w->max_locals - type_slots(type);
}

static void change_stack(ClassWriter *w, uint32_t popped, uint32_t pushed) {
    ASSERT(w->stack >= popped || w->failed);
    w->stack = w->stack - popped + pushed;
    w->max_stack = MAX(w->max_stack, w->stack);
}

static uint32_t slots_of(const char *types) {
    uint32_t slots = 0;
    for (; *types; types++) slots += type_slots((BasicType)*types);
    return slots;
}

void emit(ClassWriter *w, Opcode opcode) {
    put_u8(w, &w->code, opcode);
    change_stack(w, slots_of(opcode_info[opcode].pops), slots_of(opcode_info[opcode].pushes));
}

void emit_indexed(ClassWriter *w, Opcode opcode, uint16_t index) {
    emit(w, opcode);
    put_u16(w, &w->code, index);
}

void emit_int(ClassWriter *w, int16_t value) {
    if (value >= -1 && value <= 5) {
        emit(w, (Opcode)(OP_iconst_0 + value));
    } else {
        emit_indexed(w, OP_sipush, (uint16_t)value);
    }
}

void emit_long(ClassWriter *w, int64_t value) {
    uint32_t start = begin_constant(w, CONSTANT_LONG);
    put_u32(w, &w->pool.bytes, (uint32_t)(value >> 32));
    put_u32(w, &w->pool.bytes, (uint32_t)value);
    emit_indexed(w, OP_ldc2_w, end_constant(w, start));
    change_stack(w, 0, 2);
}

void emit_ldc(ClassWriter *w, uint16_t index) {
    emit_indexed(w, OP_ldc_w, index);
    change_stack(w, 0, 1);
}

void emit_string(ClassWriter *w, const char *text) { emit_ldc(w, text_constant(w, CONSTANT_STRING, text)); }

void emit_dup(ClassWriter *w) {
    emit(w, OP_dup);
    change_stack(w, 0, 1);
}

void emit_pop(ClassWriter *w, BasicType type) {
    if (type != TYPE_VOID) emit(w, type_slots(type) == 2 ? OP_pop2 : OP_pop);
    change_stack(w, type_slots(type), 0);
}

// How far the opcode for `type` is from the one for int, among the loads, the stores and the returns.
static uint32_t opcode_distance(BasicType type) {
    static const char order[] = "IJFDLV";
    const char *place = strchr(order, type);
    return place ? (uint32_t)(place - order) : 0;
}

static void emit_local(ClassWriter *w, Opcode for_int, Opcode for_int_0, BasicType type, uint32_t local) {
    if (local < 4) {
        emit(w, for_int_0 + 4 * opcode_distance(type) + local);
    } else if (local <= UINT8_MAX) {
        emit(w, for_int + opcode_distance(type));
        put_u8(w, &w->code, (uint8_t)local);
    } else {
        emit(w, OP_wide);
        emit_indexed(w, for_int + opcode_distance(type), (uint16_t)local);
    }
}

void emit_load(ClassWriter *w, BasicType type, uint32_t local) { emit_local(w, OP_iload, OP_iload_0, type, local); }
void emit_store(ClassWriter *w, BasicType type, uint32_t local) { emit_local(w, OP_istore, OP_istore_0, type, local); }
void emit_return(ClassWriter *w, BasicType type) { emit(w, OP_ireturn + opcode_distance(type)); }

void emit_field(ClassWriter *w, Opcode opcode, uint16_t index, BasicType type) {
    bool reads = opcode == OP_getfield || opcode == OP_getstatic;
    bool has_object = opcode == OP_getfield || opcode == OP_putfield;
    emit_indexed(w, opcode, index);
    change_stack(w, has_object + (reads ? 0 : type_slots(type)), reads ? type_slots(type) : 0);
}

void emit_invoke(ClassWriter *w, Opcode opcode, uint16_t index, const Symbol *descriptor) {
    uint32_t slots = descriptor_parameter_slots(descriptor) + (opcode != OP_invokestatic);
    emit_indexed(w, opcode, index);
    if (opcode == OP_invokeinterface) put_u16(w, &w->code, slots << 8);
    change_stack(w, slots, type_slots(type_of_descriptor(descriptor_return_type(descriptor))));
}

Label emit_branch(ClassWriter *w, Opcode opcode) {
    uint32_t bci = w->code.count;
    emit_indexed(w, opcode, 0);
    return (Label){bci, w->stack};
}

void emit_label(ClassWriter *w, Label label) {
    uint32_t offset = w->code.count - label.branch_bci;
    w->failed |= offset > INT16_MAX;
    w->code.items[label.branch_bci + 1] = (uint8_t)(offset >> 8);
    w->code.items[label.branch_bci + 2] = (uint8_t)offset;
    w->stack = label.stack;
}
