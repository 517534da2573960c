// The bytecode loop: threaded dispatch, with the pc and the stack pointer in registers.
#include "interpreter/execute.h"

#include "classfile/bytecode.h"
#include "interpreter/interpreter.h"
#include "method_area/profile.h"
#include "runtime/arithmetic.h"
#include "runtime/exception.h"
#include "runtime/monitor.h"
#include "runtime/resolve.h"
#include <math.h>
#include <string.h>

// For each stack type T: T_type, T_slots, get_T(slot), and put_T(slot, value), which returns the slot after it.
typedef int32_t int_type;
typedef int64_t long_type;
typedef float float_type;
typedef double double_type;
typedef Ref ref_type;
enum { int_slots = 1, long_slots = 2, float_slots = 1, double_slots = 2, ref_slots = 1 };

static inline int32_t get_int(const Slot *slot) { return slot_int(slot); }
static inline int64_t get_long(const Slot *slot) { return slot_long(slot); }
static inline float get_float(const Slot *slot) { return (Value){.i = slot_int(slot)}.f; }
static inline double get_double(const Slot *slot) { return (Value){.j = slot_long(slot)}.d; }
static inline Ref get_ref(const Slot *slot) { return slot_ref(slot); }
static inline Slot *put_int(Slot *slot, int32_t value) { return slot_put_word(slot, (uint32_t)value); }
static inline Slot *put_long(Slot *slot, int64_t value) {
    return put_int(put_int(slot, (int32_t)value), (int32_t)(value >> 32));
}
static inline Slot *put_float(Slot *slot, float value) { return put_int(slot, (Value){.f = value}.i); }
static inline Slot *put_double(Slot *slot, double value) { return put_long(slot, (Value){.d = value}.j); }
static inline Slot *put_ref(Slot *slot, Ref value) { return slot_put_word(slot, (uint64_t)1 << 32 | value); }

// Copies the top `count` slots to beneath the `depth` slots below them: all six dup instructions.
static inline Slot *duplicate(Slot *top, int count, int depth) {
    for (int i = 1; i <= count + depth; i++) top[count - i] = top[-i];
    for (int i = 0; i < count && depth; i++) top[i - count - depth] = top[i];
    return top + count;
}

static int32_t switch_target(const uint8_t *code, uint32_t bci, int32_t key) {
    Switch cases = bytecode_switch(code, bci);
    if (cases.is_table) {
        uint32_t index = (uint32_t)key - (uint32_t)cases.low;
        return index < cases.count ? switch_offset(&cases, index) : cases.default_offset;
    }
    for (uint32_t low = 0, high = cases.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        int32_t found = switch_key(&cases, middle);
        if (found == key) return switch_offset(&cases, middle);
        if (found < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return cases.default_offset;
}

// A widened load, store or iinc.
static Slot *execute_wide(const uint8_t *pc, Slot *locals, Slot *sp) {
    Slot *variable = locals + bytecode_local(pc);
    const OpcodeInfo *info = &opcode_info[pc[1]];
    if (pc[1] == OP_iinc) {
        put_int(variable, get_int(variable) + (int16_t)read_u16(pc + 4));
        return sp;
    }
    uint32_t slots = type_slots((BasicType)(info->flags & OPF_LOAD ? info->pushes[0] : info->pops[0]));
    if (info->flags & OPF_LOAD) return (Slot *)memcpy(sp, variable, slots * sizeof(Slot)) + slots;
    memcpy(variable, sp - slots, slots * sizeof(Slot));
    return sp - slots;
}

static COLD void throw_bad_element(Thread *t, Ref array, int32_t index) {
    if (array) {
        throw_array_index(t, index, array_length(array));
    } else {
        throw_null_pointer(t);
    }
}

// The field of a getfield or putfield that needs no resolution and no check but for null; else NULL.
static inline const Field *plain_field(const Class *from, const uint8_t *pc, uint16_t excluded_flags) {
    const Field *field = resolved_entry(from, read_u16(pc + 1));
    return LIKELY(field && !(field->access & excluded_flags)) ? field : NULL;
}

// clang-format off
#define DISPATCH() goto *labels[*pc]
#define NEXT(length) do { pc += (length); DISPATCH(); } while (0)
#define PUSH(T, value) do { T##_type pushed = (T##_type)(value); sp = put_##T(sp, pushed); } while (0)
#define POP(T) get_##T(sp -= T##_slots)

// The frame must be current before anything that can collect or throw.
#define SAVE() (frame->pc = pc, frame->top = sp)
#define THROW(call) do { SAVE(); call; goto thrown; } while (0)
#define OUT_OF_LINE(call, length) do { SAVE(); if (UNLIKELY(!(call))) goto thrown; sp = frame->top; NEXT(length); } while (0)

#define JUMP(by) do { int32_t offset = (by); pc += offset; if (offset <= 0) goto looped; DISPATCH(); } while (0)
#define BRANCH(condition) do { \
        if (condition) { profile[pc - code + PROFILE_TAKEN]++; JUMP((int16_t)read_u16(pc + 1)); } \
        profile[pc - code + PROFILE_NOT_TAKEN]++; NEXT(3); \
    } while (0)
#define COMPARE(T, operator) do { T##_type b = POP(T); T##_type a = POP(T); BRANCH(a operator b); } while (0)

#define UNARY(From, To, result) do { From##_type a = POP(From); PUSH(To, result); NEXT(1); } while (0)
#define MIXED(A, B, To, result) do { B##_type b = POP(B); A##_type a = POP(A); PUSH(To, result); NEXT(1); } while (0)
#define BINARY(T, result) MIXED(T, T, T, result)
#define DIVIDE(T, function) do { if (UNLIKELY(get_##T(sp - T##_slots) == 0)) goto divided_by_zero; BINARY(T, function(a, b)); } while (0)

#define LOAD(slots, index, length) do { for (int i = 0; i < (slots); i++) *sp++ = locals[(index) + i]; NEXT(length); } while (0)
#define STORE(slots, index, length) do { for (int i = (slots); i-- > 0;) locals[(index) + i] = *--sp; NEXT(length); } while (0)

// Declares `array` and `index` from the stack, and checks them.
#define POP_ELEMENT() \
    int32_t index = POP(int); Ref array = POP(ref); \
    if (UNLIKELY(!array || (uint32_t)index >= (uint32_t)array_length(array))) THROW(throw_bad_element(t, array, index))
#define ARRAY_LOAD(T, Element) do { POP_ELEMENT(); PUSH(T, ARRAY_DATA(Element, array)[index]); NEXT(1); } while (0)
#define ARRAY_STORE(T, Element) do { T##_type value = POP(T); POP_ELEMENT(); ARRAY_DATA(Element, array)[index] = (Element)value; NEXT(1); } while (0)

// NOLINTNEXTLINE(readability-function-size, readability-function-cognitive-complexity): labels cannot leave a function.
Value execute(Thread *t, MethodFrame *frame, bool *unlocked) {
    static const void *const labels[256] = {
#define OPCODE(name, code, ...) [code] = &&op_##name,
#include "classfile/opcodes.def"
#undef OPCODE
    };
    Method *const method = frame->method;
    const uint8_t *const code = method->info->code;
    ProfileCell *const profile = method->profile;
    Slot *const locals = frame->slots;
    const uint8_t *pc = frame->pc;
    Slot *sp = frame->top;
    if (UNLIKELY(t->exception)) goto thrown;
    DISPATCH();

op_nop: NEXT(1);
op_aconst_null: PUSH(ref, 0); NEXT(1);
op_iconst_m1: op_iconst_0: op_iconst_1: op_iconst_2: op_iconst_3: op_iconst_4: op_iconst_5: PUSH(int, *pc - OP_iconst_0); NEXT(1);
op_lconst_0: op_lconst_1: PUSH(long, *pc - OP_lconst_0); NEXT(1);
op_fconst_0: op_fconst_1: op_fconst_2: PUSH(float, *pc - OP_fconst_0); NEXT(1);
op_dconst_0: op_dconst_1: PUSH(double, *pc - OP_dconst_0); NEXT(1);
op_bipush: PUSH(int, (int8_t)pc[1]); NEXT(2);
op_sipush: PUSH(int, (int16_t)read_u16(pc + 1)); NEXT(3);
op_ldc: OUT_OF_LINE(execute_constant(t, frame, pc[1]), 2);
op_ldc_w: op_ldc2_w: OUT_OF_LINE(execute_constant(t, frame, read_u16(pc + 1)), 3);

op_iload: op_fload: op_aload: LOAD(1, pc[1], 2);
op_lload: op_dload: LOAD(2, pc[1], 2);
op_iload_0: op_fload_0: op_aload_0: LOAD(1, 0, 1);
op_iload_1: op_fload_1: op_aload_1: LOAD(1, 1, 1);
op_iload_2: op_fload_2: op_aload_2: LOAD(1, 2, 1);
op_iload_3: op_fload_3: op_aload_3: LOAD(1, 3, 1);
op_lload_0: op_lload_1: op_lload_2: op_lload_3: LOAD(2, *pc - OP_lload_0, 1);
op_dload_0: op_dload_1: op_dload_2: op_dload_3: LOAD(2, *pc - OP_dload_0, 1);
op_istore: op_fstore: op_astore: STORE(1, pc[1], 2);
op_lstore: op_dstore: STORE(2, pc[1], 2);
op_istore_0: op_fstore_0: op_astore_0: STORE(1, 0, 1);
op_istore_1: op_fstore_1: op_astore_1: STORE(1, 1, 1);
op_istore_2: op_fstore_2: op_astore_2: STORE(1, 2, 1);
op_istore_3: op_fstore_3: op_astore_3: STORE(1, 3, 1);
op_lstore_0: op_lstore_1: op_lstore_2: op_lstore_3: STORE(2, *pc - OP_lstore_0, 1);
op_dstore_0: op_dstore_1: op_dstore_2: op_dstore_3: STORE(2, *pc - OP_dstore_0, 1);
op_iinc: put_int(&locals[pc[1]], get_int(&locals[pc[1]]) + (int8_t)pc[2]); NEXT(3);
op_wide:
    if (pc[1] == OP_ret) goto op_ret;
    sp = execute_wide(pc, locals, sp);
    NEXT(bytecode_length(pc, 0));

op_iaload: op_faload: ARRAY_LOAD(int, int32_t);
op_laload: op_daload: ARRAY_LOAD(long, int64_t);
op_aaload: ARRAY_LOAD(ref, Ref);
op_baload: ARRAY_LOAD(int, int8_t);
op_caload: ARRAY_LOAD(int, uint16_t);
op_saload: ARRAY_LOAD(int, int16_t);
op_iastore: op_fastore: ARRAY_STORE(int, int32_t);
op_lastore: op_dastore: ARRAY_STORE(long, int64_t);
op_castore: op_sastore: ARRAY_STORE(int, int16_t);
op_bastore: {
    int32_t value = POP(int);
    POP_ELEMENT();
    ARRAY_DATA(int8_t, array)[index] = (int8_t)int_narrow(value, object_class(array)->component->type);
    NEXT(1);
}
op_aastore: {
    Ref value = POP(ref);
    POP_ELEMENT();
    if (value && UNLIKELY(!object_is_instance(value, object_class(array)->component))) THROW(throw_array_store(t, object_class(value)));
    array_store_ref(array, index, value);
    NEXT(1);
}
op_arraylength:
    if (UNLIKELY(!get_ref(sp - 1))) goto null_operand;
    UNARY(ref, int, array_length(a));

op_pop: sp -= 1; NEXT(1);
op_pop2: sp -= 2; NEXT(1);
op_dup: sp = duplicate(sp, 1, 0); NEXT(1);
op_dup_x1: sp = duplicate(sp, 1, 1); NEXT(1);
op_dup_x2: sp = duplicate(sp, 1, 2); NEXT(1);
op_dup2: sp = duplicate(sp, 2, 0); NEXT(1);
op_dup2_x1: sp = duplicate(sp, 2, 1); NEXT(1);
op_dup2_x2: sp = duplicate(sp, 2, 2); NEXT(1);
op_swap: sp = duplicate(sp, 1, 1) - 1; NEXT(1);

op_iadd: BINARY(int, a + b);
op_ladd: BINARY(long, a + b);
op_fadd: BINARY(float, a + b);
op_dadd: BINARY(double, a + b);
op_isub: BINARY(int, a - b);
op_lsub: BINARY(long, a - b);
op_fsub: BINARY(float, a - b);
op_dsub: BINARY(double, a - b);
op_imul: BINARY(int, a * b);
op_lmul: BINARY(long, a * b);
op_fmul: BINARY(float, a * b);
op_dmul: BINARY(double, a * b);
op_idiv: DIVIDE(int, long_divide);
op_ldiv: DIVIDE(long, long_divide);
op_fdiv: BINARY(float, a / b);
op_ddiv: BINARY(double, a / b);
op_irem: DIVIDE(int, long_remainder);
op_lrem: DIVIDE(long, long_remainder);
op_frem: BINARY(float, fmodf(a, b));
op_drem: BINARY(double, fmod(a, b));
op_ineg: UNARY(int, int, -a);
op_lneg: UNARY(long, long, -a);
op_fneg: UNARY(float, float, -a);
op_dneg: UNARY(double, double, -a);
op_ishl: BINARY(int, (uint32_t)a << (b & 31));
op_lshl: MIXED(long, int, long, (uint64_t)a << (b & 63));
op_ishr: BINARY(int, a >> (b & 31));
op_lshr: MIXED(long, int, long, a >> (b & 63));
op_iushr: BINARY(int, (uint32_t)a >> (b & 31));
op_lushr: MIXED(long, int, long, (uint64_t)a >> (b & 63));
op_iand: BINARY(int, a & b);
op_land: BINARY(long, a & b);
op_ior: BINARY(int, a | b);
op_lor: BINARY(long, a | b);
op_ixor: BINARY(int, a ^ b);
op_lxor: BINARY(long, a ^ b);

op_i2l: UNARY(int, long, a);
op_i2f: UNARY(int, float, a);
op_i2d: UNARY(int, double, a);
op_l2i: UNARY(long, int, a);
op_l2f: UNARY(long, float, a);
op_l2d: UNARY(long, double, a);
op_f2i: UNARY(float, int, double_to_int(a));
op_f2l: UNARY(float, long, double_to_long(a));
op_f2d: UNARY(float, double, a);
op_d2i: UNARY(double, int, double_to_int(a));
op_d2l: UNARY(double, long, double_to_long(a));
op_d2f: UNARY(double, float, a);
op_i2b: UNARY(int, int, (int8_t)a);
op_i2c: UNARY(int, int, (uint16_t)a);
op_i2s: UNARY(int, int, (int16_t)a);

op_lcmp: MIXED(long, long, int, (a > b) - (a < b));
op_fcmpl: MIXED(float, float, int, double_compare(a, b, -1));
op_fcmpg: MIXED(float, float, int, double_compare(a, b, 1));
op_dcmpl: MIXED(double, double, int, double_compare(a, b, -1));
op_dcmpg: MIXED(double, double, int, double_compare(a, b, 1));

op_ifeq: op_ifnull: BRANCH(POP(int) == 0);
op_ifne: op_ifnonnull: BRANCH(POP(int) != 0);
op_iflt: BRANCH(POP(int) < 0);
op_ifge: BRANCH(POP(int) >= 0);
op_ifgt: BRANCH(POP(int) > 0);
op_ifle: BRANCH(POP(int) <= 0);
op_if_icmpeq: op_if_acmpeq: COMPARE(int, ==);
op_if_icmpne: op_if_acmpne: COMPARE(int, !=);
op_if_icmplt: COMPARE(int, <);
op_if_icmpge: COMPARE(int, >=);
op_if_icmpgt: COMPARE(int, >);
op_if_icmple: COMPARE(int, <=);
op_goto: JUMP((int16_t)read_u16(pc + 1));
op_goto_w: JUMP((int32_t)read_u32(pc + 1));
op_tableswitch: op_lookupswitch: JUMP(switch_target(code, (uint32_t)(pc - code), POP(int)));
op_jsr: op_jsr_w:
    PUSH(int, pc - code + opcode_info[*pc].length);
    JUMP(bytecode_branch_target(pc, 0));
op_ret: pc = code + get_int(&locals[bytecode_local(pc)]); DISPATCH();

op_ireturn: frame->pc = pc; return (Value){.j = int_narrow(POP(int), method->return_type)};
op_freturn: op_areturn: frame->pc = pc; return (Value){.j = POP(ref)};
op_lreturn: op_dreturn: frame->pc = pc; return (Value){.j = POP(long)};
op_return: frame->pc = pc; return NO_VALUE;

op_getfield: {
    const Field *field = plain_field(method->holder, pc, ACC_STATIC);
    if (UNLIKELY(!field || !get_ref(sp - 1))) goto op_getstatic;
    if (field->type == TYPE_REFERENCE) {
        put_ref(sp - 1, LOAD_ACQUIRE(&FIELD(Ref, get_ref(sp - 1), field->offset)));
    } else {
        Value value = field_load(POP(ref), field);
        sp = type_slots(field->type) == 2 ? put_long(sp, value.j) : put_int(sp, value.i);
    }
    NEXT(3);
}
op_getstatic: op_putstatic: op_putfield: OUT_OF_LINE(execute_field_access(t, frame), 3);
op_invokevirtual: op_invokespecial: op_invokestatic: OUT_OF_LINE(execute_invoke(t, frame), 3);
op_invokeinterface: op_invokedynamic: OUT_OF_LINE(execute_invoke(t, frame), 5);
op_new: op_newarray: op_anewarray: op_multianewarray: OUT_OF_LINE(execute_allocation(t, frame), opcode_info[*pc].length);
op_checkcast: op_instanceof: OUT_OF_LINE(execute_type_check(t, frame), 3);

op_monitorenter:
    if (UNLIKELY(!get_ref(sp - 1))) goto null_operand;
    SAVE();
    monitor_enter(t, POP(ref));
    NEXT(1);
op_monitorexit:
    if (UNLIKELY(!get_ref(sp - 1))) goto null_operand;
    OUT_OF_LINE(monitor_exit(t, slot_ref(--frame->top)), 1);
op_athrow:
    if (UNLIKELY(!get_ref(sp - 1))) goto null_operand;
    THROW(t->exception = get_ref(sp - 1));

null_operand: THROW(throw_null_pointer(t));
divided_by_zero: THROW(exception_throw(t, "java/lang/ArithmeticException", "/ by zero"));
thrown:
    if (!execute_handler_search(t, frame)) return NO_VALUE;
    pc = frame->pc;
    sp = frame->top;
    DISPATCH();

looped:
    SAVE();
    if (!thread_poll(t)) goto thrown;
    if (UNLIKELY(++method->heat >= interpreter_heat_limit)) {
        Value result = NO_VALUE;
        method->heat = 0;
        *unlocked = compiler_loop_is_hot(t, frame, &result);
        if (*unlocked) return result;
    }
    DISPATCH();
}
// clang-format on
