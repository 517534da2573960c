// The glue between compiled code and C. It is copied to STUBS_BASE, so that shared code can call it directly; and so it
// refers to nothing outside itself but the runtime table. See compiler/target.h and registers.h for the conventions.
#include "base/address_space.h"
#include "compiler/x86_64/stub_layout.h"

#define ROW(number) (RUNTIME_TABLE_BASE + 8 * (number))
#define INSTALLED(label) (STUBS_BASE + ((label) - stubs_start))

// Applies `operation` to each register that can hold an argument, or any value, with its number.
.macro each_argument operation
    \operation %rcx, 1
    \operation %rdx, 2
    \operation %rsi, 6
    \operation %rdi, 7
    \operation %r8, 8
    \operation %r9, 9
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    \operation %xmm\n, (16 + \n)
    .endr
.endm

.macro each_register operation
    each_argument \operation
    \operation %rax, 0
    \operation %rbx, 3
    .irp n, 10, 11, 13, 14
    \operation %r\n, \n
    .endr
    .irp n, 8, 9, 10, 11, 12, 13, 14
    \operation %xmm\n, (16 + \n)
    .endr
.endm

.macro save register, number
    movq \register, 8 * \number(%rsp)
.endm

.macro restore register, number
    movq 8 * \number(%rsp), \register
.endm

.macro load_argument register, number
    movq 8 * \number(%rax), \register
.endm

// Makes an ExitFrame around the return address. Changes no register but rbp and rsp.
.macro enter_exit
    push %rbp
    mov %rsp, %rbp
    push $0
    push $0
    push $EXIT_KIND
    push THREAD_TOP_FRAME(%r15)
    mov %rsp, THREAD_TOP_FRAME(%r15)
.endm

.macro save_registers
    sub $SAVED_REGISTERS_SIZE, %rsp
    each_register save
    mov %rsp, EXIT_REGISTERS(%rbp)
.endm

.macro pop_record
    mov EXIT_RECORD(%rbp), %rcx
    mov %rcx, THREAD_TOP_FRAME(%r15)
.endm

.macro call_with_exit row
    mov %r15, %rdi
    lea EXIT_RECORD(%rbp), %rsi
    call *ROW(\row)
.endm

.macro stress_if_asked
    cmpq $0, ROW(ROW_STRESS)
    je 1f
    call stress
1:
.endm

    .section .rodata
    .balign 64
    .globl stubs_start, stubs_end, stub_offsets
    .hidden stubs_start, stubs_end, stub_offsets
stubs_start:

// STUB_INTERPRET. rbx: the method.
    enter_exit
    sub $SAVED_REGISTERS_SIZE, %rsp
    each_argument save
    mov %r15, %rdi
    mov %ebx, %esi
    mov %rsp, %rdx
    lea 16(%rbp), %rcx
    call *ROW(ROW_INTERPRET)
    movq %rax, %xmm0
return_from_exit:
    cmpl $0, THREAD_EXCEPTION(%r15)
    jne unwind
    stress_if_asked
    pop_record
    leave
    ret

// ebx: the row.
    .balign 16
runtime:
    enter_exit
    mov %r15, %rdi
    call *RUNTIME_TABLE_BASE(, %rbx, 8)
    jmp return_from_exit

// One entry of SLOW_PATH_ENTRY_SIZE bytes for each of the first rows. r11 and r10: the arguments. Gives the result in r11.
    .balign 16
slow_path:
    .set row, 0
    .rept ROW_INTERPRET
    movd %r11d, %xmm15
    mov $row, %r11d
    jmp 1f
    .balign SLOW_PATH_ENTRY_SIZE
    .set row, row + 1
    .endr
1:
    enter_exit
    save_registers
    mov %r15, %rdi
    movd %xmm15, %esi
    mov %r10d, %edx
    call *RUNTIME_TABLE_BASE(, %r11, 8)
    cmpl $0, THREAD_EXCEPTION(%r15)
    jne deoptimize_saved
    mov %eax, %eax
    save %rax, 11
    stress_if_asked
    pop_record
    each_register restore
    leave
    ret

deoptimize_lazily:
    push $INSTALLED(deoptimize_lazily)
deoptimize:
    enter_exit
    save_registers
deoptimize_saved:
    call_with_exit ROW_DEOPTIMIZE
    cmpl $0, THREAD_EXCEPTION(%r15)
    je resume
unwind:
    call_with_exit ROW_UNWIND
resume:
    movq %rax, %xmm0
    pop_record
    mov 8(%rbp), %rcx
    mov EXIT_STACK_POINTER(%rbp), %rdx
    mov (%rbp), %rbp
    mov %rdx, %rsp
    jmp *%rcx

// Keeps the result of the call that the exit was made for.
stress:
    sub $24, %rsp
    save %rax, 0
    save %xmm0, 1
    call_with_exit ROW_STRESS
    restore %rax, 0
    restore %xmm0, 1
    add $24, %rsp
    ret

// Called from C with the Thread, the method, the entry, the ArgumentRegisters, the stack arguments and their count.
    .balign 16
enter:
    push %rbp
    mov %rsp, %rbp
    .irp register, %rbx, %r12, %r13, %r14, %r15
    push \register
    .endr
    mov %rdi, %r15
    mov %rsi, %rbx
    mov %rdx, %r11
    mov %rcx, %rax
    movabs $HEAP_BASE, %r12
    test $1, %r9b
    jnz 2f
    push $0
    jmp 2f
1:  push (%r8, %r9, 8)
2:  dec %r9
    jns 1b
    each_argument load_argument
    call *%r11
enter_return:
    lea -40(%rbp), %rsp
    .irp register, %r15, %r14, %r13, %r12, %rbx, %rbp
    pop \register
    .endr
    ret

// Sets `entry` to the only SuperEntry of `klass` that can be for `super`.
.macro find_super klass, super, entry, entry_32
    mov CLASS_SUPERS_MULTIPLIER(\klass), \entry
    imul \super, \entry
    shr $32, \entry
    and CLASS_SUPERS_MASK(\klass), \entry_32
    add CLASS_SUPERS(\klass), \entry_32
.endm

// ebx: the interface. eax: the method's dispatch_index. The receiver and the other arguments are in place.
    .balign 64
interface:
    mov (%r12, %rsi, 8), %r11d
    find_super %r11, %rbx, %r10, %r10d
    cmp (%r10), %ebx
    jne 1f
    mov 4(%r10), %ebx
    mov (%rbx, %rax, 4), %ebx
    jmp *(%rbx)
1:  mov %ebx, %edx
    mov $ROW_NOT_IMPLEMENTED, %ebx
    jmp runtime

// class_is_subtype(r11, r10), as "equal" in the flags. Changes only those two.
    .balign 64
is_subtype:
    cmpb $FIRST_KIND_WITHOUT_INSTANCES, CLASS_KIND(%r10)
    jae 2f
    push %rcx
    movzbl CLASS_DEPTH(%r10), %ecx
    cmp $DEPTH_NOT_IN_DISPLAY, %ecx
    jae 1f
    cmp (%r11, %rcx, 4), %r10d
    pop %rcx
    ret
1:  find_super %r11, %r10, %rcx, %ecx
    cmp (%rcx), %r10d
    cmove %r10d, %r11d
    pop %rcx
    cmp %r11d, %r10d
    ret
2:  cmp %r11d, %r10d
    je 3f
    cmpb $KIND_OF_REFERENCE_ARRAYS, CLASS_KIND(%r10)
    jne 3f
    cmpb $KIND_OF_REFERENCE_ARRAYS, CLASS_KIND(%r11)
    jne 3f
    mov CLASS_COMPONENT(%r10), %r10
    mov CLASS_COMPONENT(%r11), %r11
    jmp is_subtype
3:  ret

// See runtime/monitor.h. These take the object in r11 as the slow path does, and like it keep all other registers.

// Leaves the address of the Monitor for the inflated status in eax in rcx.
.macro find_monitor
    shr $PAYLOAD_SHIFT, %eax
    imul $MONITOR_SIZE, %rax, %rax
    mov ROW(ROW_MONITORS), %rcx
    mov (%rcx), %rcx
    add %rax, %rcx
.endm

.macro begin_monitor_stub
    push %rax
    push %rcx
    push %rdx
    mov OBJECT_STATUS(%r12, %r11, 8), %eax
    mov THREAD_THIN_LOCK(%r15), %edx
.endm

// Returns if the flags say "equal".
.macro end_monitor_stub row
    pop %rdx
    pop %rcx
    pop %rax
    jne slow_path + \row * SLOW_PATH_ENTRY_SIZE
    ret
.endm

    .balign 64
monitor_enter:
    begin_monitor_stub
    test $INFLATED_BIT, %al
    jnz 3f
    and $THIN_OWNER_MASK, %eax
1:  cmp %edx, %eax
    jne 4f
    cmp THREAD_REENTERED(%r15), %r11d
    je 2f
    cmpl $0, THREAD_REENTERED(%r15)
    jne 4f
    mov %r11d, THREAD_REENTERED(%r15)
2:  incq THREAD_REENTRIES(%r15)
    cmp %eax, %eax
    jmp 4f
3:  find_monitor
    mov (%rcx), %eax
    and $OWNER_MASK, %eax
    jnz 1b
    lock cmpxchg %edx, (%rcx)
4:  end_monitor_stub ROW_MONITOR_ENTER

    .balign 64
monitor_exit:
    cmp THREAD_REENTERED(%r15), %r11d
    jne 2f
    decq THREAD_REENTRIES(%r15)
    jnz 1f
    movl $0, THREAD_REENTERED(%r15)
1:  ret
2:  begin_monitor_stub
    xor $INFLATED_BIT, %eax
    test $INFLATED_BIT, %al
    jnz 3f
    find_monitor
    cmp (%rcx), %edx
    jne 3f
    mov MONITOR_REENTRIES(%rcx), %rax
    or MONITOR_WAITERS(%rcx), %rax
    jnz 3f
    xchg %eax, %edx
    lock cmpxchg %edx, (%rcx)
3:  end_monitor_stub ROW_MONITOR_EXIT
stubs_end:

// In the order of the enum Stub.
    .balign 2
stub_offsets:
    .irp stub, enter, enter_return, runtime, slow_path, deoptimize, deoptimize_lazily, interface, is_subtype, \
        monitor_enter, monitor_exit
    .short \stub - stubs_start
    .endr

    .section .note.GNU-stack, "", @progbits
