#include "os/frame_window.h"

#include "os/cpu.h"
#include "os/mappings.h"
#include "os/memory.h"

#include <pthread.h>

enum {
    /* glibc's descriptor of a thread has a little over 2 KB. */
    DESCRIPTOR_BYTES = 2 * KIB,
    /* It ends the thread's stack block, but for padding to the alignment of thread-local variables. */
    MOST_BYTES_ABOVE_DESCRIPTOR = 2 * OS_PAGE_BYTES,
    SMALLEST_STACK_BYTES = 16 * KIB,
};

extern void *__libc_stack_end; /* NOLINT(bugprone-reserved-identifier) */

/* [low, high) is the stack that the system gave the thread, and nothing at or below `floor` is. The two
 * differ for the first thread, whose stack grows. `high` is set last, and is zero before. */
static THREAD_LOCAL struct {
    uintptr_t floor, low, high;
} own_stack;

/* pthread_getattr_np locks and allocates. What it reads is a start and a size, side by side in the thread's
 * descriptor, and they can be told by what they enclose. The first thread has none. A thread's ID and the
 * pointer after it can add up to the same end, but not to memory that is all mapped. */
static bool find_stack_block(uintptr_t *low, uintptr_t *high)
{
    const char *descriptor = (const char *)pthread_self();
    const uintptr_t *end = (const uintptr_t *)os_readable_end(descriptor, descriptor + DESCRIPTOR_BYTES);
    for (const uintptr_t *pair = (const uintptr_t *)descriptor; pair + 2 <= end; pair++) {
        uintptr_t start = pair[0], bytes = pair[1];
        if (start >= OS_PAGE_BYTES && start < (uintptr_t)descriptor && bytes >= SMALLEST_STACK_BYTES &&
            start + bytes >= (uintptr_t)end &&
            start + bytes <= (uintptr_t)descriptor + MOST_BYTES_ABOVE_DESCRIPTOR &&
            os_is_mapped((const char *)start, descriptor)) {
            *low = start;
            *high = (uintptr_t)descriptor;
            return true;
        }
    }
    return false;
}

static NOINLINE void learn_own_stack(uintptr_t stack_pointer)
{
    if (!own_stack.high) {
        uintptr_t low = (uintptr_t)__libc_stack_end, high = low;
        own_stack.floor = find_stack_block(&low, &high) ? low : 0;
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
