/*
 * Inlines the shortcuts of the checker's hooks, for GCC on x86-64. Nearly all accesses take one, and the call would
 * then be most of their cost. GCC cannot inline a hook, but its assembler can replace an instruction by a macro.
 *
 * The code does what access_plainly does in device/check/access.c, with the offsets of struct doca4j_emu_shortcuts.
 * The address is in rdi, and it changes only registers that the call may change.
 */
/* clang-format off */
__asm__(
    ".macro doca4j_emu_hook name, stores, size, log2_size\n"
    "    movq doca4j_emu_shortcuts@gottpoff(%rip), %rax\n"
    "    movq %fs:(%rax), %rax\n"
    "    testq %rax, %rax\n"
    "    jz .Lchecked\\@\n"
    "    incq (%rax)\n"
    /* Is it a repeat? */
    "    movq 8(%rax), %rdx\n"
    "    leaq \\log2_size(%rdx,%rdi,8), %rdx\n"
    "    movl %edi, %ecx\n"
    "    andl $511*\\size, %ecx\n"
    "    cmpq %rdx, 16+4096*\\stores(%rax,%rcx,8/\\size)\n"
    "    je .Lchecked\\@\n"
    /* Does it go on with the sweep of this place? */
    "    leaq .Lchecked\\@(%rip), %rsi\n"
    "    movl %esi, %ecx\n"
    "    andl $63*4, %ecx\n"
    "    leaq 8208+2048*\\stores(%rax,%rcx,8), %rax\n"
    "    cmpq 16(%rax), %rdi\n"
    "    jne .Lcall\\@\n"
    "    cmpq 24(%rax), %rdi\n"
    "    jae .Lcall\\@\n"
    "    cmpq (%rax), %rsi\n"
    "    jne .Lcall\\@\n"
    "    addq $\\size, %rdi\n"
    "    movq %rdi, 16(%rax)\n"
    "    jmp .Lchecked\\@\n"
    ".Lcall\\@:\n"
    "    callq *\\name@GOTPCREL(%rip)\n"
    ".Lchecked\\@:\n"
    ".endm\n"

#define DOCA4J_EMU_INLINE(name, arguments) \
    ".ifc \"\\target\",\"*" name "@GOTPCREL(%rip)\"\n doca4j_emu_hook " name ", " arguments "\n .exitm\n .endif\n"

    ".macro call target:vararg\n"
    DOCA4J_EMU_INLINE("__tsan_read1", "0, 1, 0") DOCA4J_EMU_INLINE("__tsan_write1", "1, 1, 0")
    DOCA4J_EMU_INLINE("__tsan_read2", "0, 2, 1") DOCA4J_EMU_INLINE("__tsan_write2", "1, 2, 1")
    DOCA4J_EMU_INLINE("__tsan_read4", "0, 4, 2") DOCA4J_EMU_INLINE("__tsan_write4", "1, 4, 2")
    DOCA4J_EMU_INLINE("__tsan_read8", "0, 8, 3") DOCA4J_EMU_INLINE("__tsan_write8", "1, 8, 3")
    "    callq \\target\n"
    ".endm\n");
/* clang-format on */
