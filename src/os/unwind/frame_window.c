#include "os/unwind/frame_window.h"

#include "os/cpu.h"
#include "os/mappings.h"
#include "os/memory.h"
#include "os/stack_block.h"

extern void *__libc_stack_end; /* NOLINT(bugprone-reserved-identifier) */

/* [low, high) is the stack that the system gave the thread, and nothing at or below `floor` is. The two
 * differ for the first thread, whose stack grows. `high` is set last, and is zero before. */
static THREAD_LOCAL struct {
    uintptr_t floor, low, high;
} own_stack;

static NOINLINE void learn_own_stack(uintptr_t stack_pointer)
{
    if (!own_stack.high) {
        uintptr_t low = (uintptr_t)__libc_stack_end, high = low;
        own_stack.floor = os_find_stack_block(&low, &high) ? low : 0;
        own_stack.low = low;
        SIGNAL_FENCE();
        own_stack.high = high;
    }
    if (stack_pointer <= own_stack.floor || stack_pointer >= own_stack.low)
        return;
    /* The kernel keeps a gap below a growing stack, so nothing else is joined to it. */
    if (os_is_mapped((const char *)stack_pointer, (const char *)own_stack.low))
        own_stack.low = round_down(stack_pointer, OS_PAGE_BYTES);
    else
        own_stack.floor = round_up(stack_pointer, OS_PAGE_BYTES);
}

static struct frame_window window_between(uintptr_t start, uintptr_t end)
{
    return (struct frame_window){start, end - start - sizeof(uintptr_t)};
}

struct frame_window frame_window_above(uintptr_t stack_pointer)
{
    if (UNLIKELY(!own_stack.high || (stack_pointer < own_stack.low && stack_pointer > own_stack.floor)))
        learn_own_stack(stack_pointer);
    bool is_on_own_stack = stack_pointer >= own_stack.low && stack_pointer < own_stack.high;
    return window_between(stack_pointer,
                          round_up(is_on_own_stack ? own_stack.high : stack_pointer + 1, OS_PAGE_BYTES));
}

NOINLINE struct frame_window frame_window_around(uintptr_t address)
{
    const char *end = (const char *)(address + sizeof(uintptr_t));
    if (address >> CPU_ADDRESS_BITS || os_readable_end((const char *)address, end) != end)
        return (struct frame_window){0};
    return window_between(round_down(address, OS_PAGE_BYTES), round_up((uintptr_t)end, OS_PAGE_BYTES));
}
