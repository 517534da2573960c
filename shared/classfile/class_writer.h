// Writes small class files for the VM's own use. They have no stack maps, so they cannot be verified.
//
// Nothing here fails on the spot: whatever does not fit a class file makes writer_finish give no bytes.
#pragma once

#include "base/vector.h"
#include "classfile/classfile.h"
#include "classfile/descriptor.h"
#include "classfile/opcodes.h"

typedef VECTOR(uint8_t) ByteList;

typedef struct WrittenConstant {
    uint32_t start, length;  // In the pool's bytes.
    uint16_t index;
} WrittenConstant;

// Items that the file has behind their count.
typedef struct CountedBytes {
    ByteList bytes;
    uint32_t count;
} CountedBytes;

typedef struct ClassWriter {
    Arena *arena;
    bool failed;  // Its user may set this too.
    uint16_t access, this_class, super_class;
    CountedBytes pool, interfaces, fields, methods;
    VECTOR(WrittenConstant) constants;

    // The method under way.
    ByteList code;
    uint32_t stack, max_stack, max_locals;
} ClassWriter;

// Starts a subclass of Object. All memory, that of the result too, comes from `arena`.
void writer_start(ClassWriter *w, Arena *arena, uint16_t access, const char *name);

// The class file; `data` is NULL if it could not be written.
Bytes writer_finish(ClassWriter *w);

// Each finds or adds a constant and returns its index. Texts are modified UTF-8; `owner` is a class's index.
uint16_t writer_class(ClassWriter *w, const char *name);
uint16_t writer_member(ClassWriter *w, ConstantTag tag, uint16_t owner, const char *name, const char *descriptor);

void writer_add_interface(ClassWriter *w, uint16_t class_index);
void writer_add_field(ClassWriter *w, uint16_t access, const char *name, const char *descriptor);

// Code goes between these two. The writer works out max_stack and max_locals; the last instruction is the caller's.
void writer_begin_method(ClassWriter *w, uint16_t access, const char *name, const Symbol *descriptor);
void writer_end_method(ClassWriter *w);

// A variable that no argument or earlier call has taken.
uint32_t writer_new_local(ClassWriter *w, BasicType type);

// An instruction without operands, or with a constant's index, whose effect its row in opcodes.def tells.
void emit(ClassWriter *w, Opcode opcode);
void emit_indexed(ClassWriter *w, Opcode opcode, uint16_t index);

void emit_int(ClassWriter *w, int16_t value);
void emit_long(ClassWriter *w, int64_t value);
void emit_ldc(ClassWriter *w, uint16_t index);  // A constant that takes one slot.
void emit_string(ClassWriter *w, const char *text);
void emit_dup(ClassWriter *w);
void emit_pop(ClassWriter *w, BasicType type);
void emit_load(ClassWriter *w, BasicType type, uint32_t local);
void emit_store(ClassWriter *w, BasicType type, uint32_t local);
void emit_return(ClassWriter *w, BasicType type);
void emit_field(ClassWriter *w, Opcode opcode, uint16_t index, BasicType type);
void emit_invoke(ClassWriter *w, Opcode opcode, uint16_t index, const Symbol *descriptor);  // Not invokedynamic.

// A forward branch, which goes to where emit_label is later called for it.
typedef struct Label {
    uint32_t branch_bci, stack;
} Label;

Label emit_branch(ClassWriter *w, Opcode opcode);
void emit_label(ClassWriter *w, Label label);
