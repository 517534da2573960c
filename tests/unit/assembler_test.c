// Carafe's assembler against the system's, which assembles the expected bytes when this file is compiled.
#include "compiler/x86_64/assembler.h"
#include "tests/unit/unit.h"
#include <string.h>

#define ASSEMBLED(text)                                                                                                \
    __extension__({                                                                                                    \
        const uint8_t *first, *end;                                                                                    \
        __asm__(".pushsection .rodata\n1: " text "\n2: .popsection\nlea 1b(%%rip), %0\nlea 2b(%%rip), %1"              \
                : "=r"(first), "=r"(end));                                                                             \
        (Bytes){first, (size_t)(end - first)};                                                                         \
    })

// Checks that `statement` writes what `text` assembles to.
#define EXPECT(text, statement) (begin(), (statement), expect(text, ASSEMBLED(text)))

static Arena arena;
static Assembler assembler, *const a = &assembler;

static void begin(void) {
    assembler = (Assembler){.arena = &arena};
    asm_bind(a, asm_label(a), ZONE_HOT);
}

static uint8_t *finish(uint32_t *size) {
    if (a->is_open) asm_dead_end(a);
    *size = asm_lay_out(a);
    uint8_t *code = section_allocate(SECTION_CODE, *size);
    asm_copy_to(a, code);
    return code;
}

static void expect(const char *text, Bytes expected) {
    uint32_t size;
    const uint8_t *code = finish(&size);
    ck_assert_msg(size == expected.length && !memcmp(code, expected.data, size), "wrong bytes for %s", text);
}

START_TEST(bases_that_need_special_forms_get_them) {
    EXPECT("mov (%%rax), %%ecx", asm_op(a, X86_MOV, RCX, at(RAX, 0)));
    EXPECT("mov (%%rsp), %%ecx", asm_op(a, X86_MOV, RCX, at(RSP, 0)));
    EXPECT("mov (%%r12), %%ecx", asm_op(a, X86_MOV, RCX, at(R12, 0)));
    EXPECT("mov (%%rbp), %%ecx", asm_op(a, X86_MOV, RCX, at(RBP, 0)));
    EXPECT("mov (%%r13), %%ecx", asm_op(a, X86_MOV, RCX, at(R13, 0)));
    EXPECT("mov -128(%%rbp), %%r9", asm_op(a, X86_MOV | X86_WIDE, R9, at(RBP, -128)));
    EXPECT("mov 128(%%rbp), %%r9d", asm_op(a, X86_MOV, R9, at(RBP, 128)));
    EXPECT("mov 12(%%r12, %%r14, 8), %%eax", asm_op(a, X86_MOV, RAX, at_indexed(R12, R14, 3, 12)));
    EXPECT("mov (%%r13, %%rbx, 2), %%eax", asm_op(a, X86_MOV, RAX, at_indexed(R13, RBX, 1, 0)));
    EXPECT("mov 8(, %%r8, 4), %%eax", asm_op(a, X86_MOV, RAX, at_indexed(NO_REGISTER, R8, 2, 8)));
    EXPECT("call *0x10008000", asm_op(a, X86_INDIRECT, INDIRECT_CALL, at_address(0x10008000)));
}
END_TEST

START_TEST(byte_registers_are_the_low_ones) {
    EXPECT("mov %%bl, (%%rax)", asm_op(a, X86_MOV_BYTE_TO, RBX, at(RAX, 0)));
    EXPECT("mov %%sil, (%%rax)", asm_op(a, X86_MOV_BYTE_TO, RSI, at(RAX, 0)));
    EXPECT("movzbl %%dil, %%eax", asm_op(a, X86_MOVZX_BYTE, RAX, in_register(RDI)));
    EXPECT("movsbl %%al, %%edi", asm_op(a, X86_MOVSX_BYTE, RDI, in_register(RAX)));
    EXPECT("setl %%sil", asm_op(a, X86_SET + CC_LESS, 0, in_register(RSI)));
}
END_TEST

START_TEST(prefixes_come_in_order) {
    EXPECT("mov %%r8w, (%%rax)", asm_op(a, X86_MOV_TO | X86_66, R8, at(RAX, 0)));
    EXPECT("lock cmpxchg %%r11, (%%r12)", asm_op(a, X86_CMPXCHG | X86_WIDE, R11, at(R12, 0)));
    EXPECT("addsd %%xmm9, %%xmm1", asm_op(a, X86_FLOAT_ADD | X86_F2, XMM0 + 1, in_register(XMM0 + 9)));
    EXPECT("movq %%xmm15, %%r11", asm_op(a, X86_MOVD_TO | X86_WIDE, XMM15, in_register(R11)));
    EXPECT("cvttss2si %%xmm8, %%rax", asm_op(a, X86_FLOAT_TO_INT | X86_F3 | X86_WIDE, RAX, in_register(XMM0 + 8)));
    EXPECT("roundsd $9, %%xmm8, %%xmm0", (asm_op(a, X86_ROUNDSD, XMM0, in_register(XMM0 + 8)), asm_immediate(a, 9, 1)));
    EXPECT("sarx %%r9, 8(%%r12), %%r10", asm_vex(a, X86_SARX | X86_WIDE, R10, at(R12, 8), R9));
    EXPECT("shlx %%ecx, %%edx, %%eax", asm_vex(a, X86_SHLX, RAX, in_register(RDX), RCX));
    EXPECT("bswap %%r9", asm_byte_swap(a, X86_WIDE, R9));
    EXPECT("cqto", asm_plain(a, X86_CDQ | X86_WIDE));
}
END_TEST

START_TEST(immediates_take_their_shortest_form) {
    EXPECT("add $127, %%ecx", asm_alu_immediate(a, ALU_ADD, 0, in_register(RCX), 127));
    EXPECT("cmp $128, %%rcx", asm_alu_immediate(a, ALU_CMP, X86_WIDE, in_register(RCX), 128));
    EXPECT("shl %%ecx", asm_shift(a, SHIFT_SHL, 0, RCX, 1));
    EXPECT("sar $63, %%r8", asm_shift(a, SHIFT_SAR, X86_WIDE, R8, 63));
    EXPECT("%{load%} xor %%r8d, %%r8d", asm_load_immediate(a, R8, 0));
    EXPECT("mov $0xffffffff, %%r8d", asm_load_immediate(a, R8, UINT32_MAX));
    EXPECT("mov $-1, %%rcx", asm_load_immediate(a, RCX, -1));
    EXPECT("movabs $0x100000000, %%rcx", asm_load_immediate(a, RCX, 1LL << 32));
}
END_TEST

static void pad(uint32_t bytes) {
    while (bytes--) asm_immediate(a, 0x90, 1);
}

static int call(const uint8_t *code, int argument) {
    int result;
    __asm__ volatile("lea -128(%%rsp), %%rsp\ncall *%2\nlea 128(%%rsp), %%rsp"
                     : "=a"(result), "+D"(argument)
                     : "r"(code)
                     : "cc", "memory");
    return result;
}

// Returns 1 for an argument of 0, else 2; with both a forward and a backward jump over `padding` bytes.
static int run_padded(uint32_t padding, int argument, uint32_t *size) {
    begin();
    Label zero = asm_label(a), done = asm_label(a);
    asm_load_immediate(a, RAX, 2);
    asm_op(a, X86_TEST, RDI, in_register(RDI));
    asm_jump_if(a, CC_EQUAL, zero);
    asm_bind(a, done, ZONE_HOT);
    pad(padding);
    asm_plain(a, X86_RET);
    asm_dead_end(a);
    asm_bind(a, zero, ZONE_COLD);
    asm_load_immediate(a, RAX, 1);
    asm_jump(a, done);
    return call(finish(size), argument);
}

START_TEST(jumps_reach_and_are_short_where_they_can_be) {
    for (uint32_t padding = 0, size; padding < 200; padding++) {
        ck_assert_int_eq(run_padded(padding, 0, &size), 1);
        ck_assert_int_eq(run_padded(padding, 7, &size), 2);
        ck_assert_uint_eq(size, 17 + padding + (padding > 120 ? 3 : 0) + (padding > 126 ? 4 : 0));
    }
}
END_TEST

// Adds up the numbers below its argument, in a marked loop that comes after `padding` bytes.
static int run_loop(uint32_t padding, int argument, uint32_t *round_start, uint32_t *round_end) {
    begin();
    Label test = asm_label(a), body = asm_label(a), done = asm_label(a);
    asm_load_immediate(a, RAX, 0);
    pad(padding);
    asm_bind(a, test, ZONE_HOT);
    asm_mark_loop(a);
    asm_alu_immediate(a, ALU_SUB, 0, in_register(RDI), 1);
    asm_branch(a, CC_LESS, done, body);
    asm_bind(a, body, ZONE_HOT);
    asm_alu(a, ALU_ADD, 0, RAX, in_register(RDI));
    pad(40);
    asm_jump(a, test);
    asm_bind(a, done, ZONE_HOT);
    asm_plain(a, X86_RET);
    asm_dead_end(a);
    uint32_t size;
    uint8_t *code = finish(&size);
    *round_start = asm_label_offset(a, body);
    *round_end = asm_label_offset(a, done);
    return call(code, argument);
}

START_TEST(short_loop_is_tested_at_its_end_and_lies_in_one_cache_line) {
    for (uint32_t padding = 0, start, end; padding < 2 * CACHE_LINE; padding++) {
        ck_assert_int_eq(run_loop(padding, 0, &start, &end), 0);
        ck_assert_int_eq(run_loop(padding, 5, &start, &end), 10);
        ck_assert_uint_eq(end - start, 2 + 40 + 3 + 2);
        ck_assert_uint_eq(start / CACHE_LINE, (end - 1) / CACHE_LINE);
    }
}
END_TEST

static void branch_through_empty_fragments(void) {
    Label empty = asm_label(a), next = asm_label(a), last = asm_label(a);
    asm_branch(a, CC_LESS, next, empty);
    asm_bind(a, empty, ZONE_HOT);
    asm_jump(a, last);
    asm_bind(a, next, ZONE_HOT);
    asm_plain(a, X86_LEAVE);
    asm_bind(a, last, ZONE_HOT);
    asm_plain(a, X86_RET);
}

START_TEST(needless_jumps_are_left_out) { EXPECT("jge 3f\nleave\n3: ret", branch_through_empty_fragments()); }
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("assembler");
    TCase *tests = tcase_create("x86-64");
    tcase_add_test(tests, bases_that_need_special_forms_get_them);
    tcase_add_test(tests, byte_registers_are_the_low_ones);
    tcase_add_test(tests, prefixes_come_in_order);
    tcase_add_test(tests, immediates_take_their_shortest_form);
    tcase_add_test(tests, jumps_reach_and_are_short_where_they_can_be);
    tcase_add_test(tests, short_loop_is_tested_at_its_end_and_lies_in_one_cache_line);
    tcase_add_test(tests, needless_jumps_are_left_out);
    suite_add_tcase(suite, tests);
    return suite;
}
