// CResult c_call(void *function, const CArguments *arguments): see c_call.h.

#define INTEGERS 0
#define FLOATS 48
#define STACK 112
#define STACK_COUNT 120

    .intel_syntax noprefix
    .text
    .globl c_call
    .hidden c_call
    .type c_call, @function
    .p2align 4
c_call:
    .cfi_startproc
    push rbp
    .cfi_def_cfa_offset 16
    .cfi_offset rbp, -16
    mov rbp, rsp
    .cfi_def_cfa_register rbp
    mov r11, rdi
    mov r10, rsi
    mov ecx, [r10 + STACK_COUNT]
    test ecx, ecx
    jz .Lload_registers

    mov rax, [r10 + STACK]
    test cl, 1
    jz .Lpush_next
    push rax  // Keeps the stack aligned to 16 bytes at the call.
.Lpush_next:
    push qword ptr [rax + rcx * 8 - 8]
    dec ecx
    jnz .Lpush_next

.Lload_registers:
    mov rdi, [r10 + INTEGERS]
    mov rsi, [r10 + INTEGERS + 8]
    mov rdx, [r10 + INTEGERS + 16]
    mov rcx, [r10 + INTEGERS + 24]
    mov r8, [r10 + INTEGERS + 32]
    mov r9, [r10 + INTEGERS + 40]
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    movq xmm\n, qword ptr [r10 + FLOATS + 8 * \n]
    .endr
    call r11
    leave
    .cfi_def_cfa rsp, 8
    ret
    .cfi_endproc
    .size c_call, . - c_call

    .section .note.GNU-stack, "", @progbits
