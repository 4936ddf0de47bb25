#include "os/cpu.h"

NOINLINE void *cpu_with_registers_on_stack(void *(*body)(void *argument, char *stack_pointer), void *argument)
{
    char *stack_pointer;
    __builtin_unwind_init();
    __asm__ volatile("mov %%rsp, %0" : "=r"(stack_pointer) : : "rbx", "r12", "r13", "r14", "r15", "memory");
    void *result = body(argument, stack_pointer);
    /* A tail call would take the registers off the stack again. */
    __asm__ volatile("" : "+r"(result) : : "memory");
    return result;
}
