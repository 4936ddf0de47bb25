#include "os/unwind/unwind.h"

#include "os/cpu.h"
#include "os/memory.h"
#include "os/unwind/frame_cache.h"
#include "os/unwind/frame_window.h"

#include <errno.h>
#include <ucontext.h>

/* Most frames never need rbp, so only the place where it is saved is followed; zero if that is unknown. */
struct frame {
    uintptr_t return_address;
    uintptr_t stack_pointer;
    uintptr_t frame_pointer_place;
};

static uintptr_t place_in_context(uintptr_t context, int number)
{
    return context + offsetof(ucontext_t, uc_mcontext.gregs) + number * sizeof(greg_t);
}

ALWAYS_INLINE bool step_over_signal(struct frame *frame, struct frame_window *window)
{
    uintptr_t context = frame->stack_pointer;
    if (!frame_window_read(window, place_in_context(context, REG_RSP), &frame->stack_pointer) ||
        !frame_window_read(window, place_in_context(context, REG_RIP), &frame->return_address))
        return false;
    /* Whoever reads a return address looks at the byte before it. */
    frame->return_address++;
    frame->frame_pointer_place = place_in_context(context, REG_RBP);
    return true;
}

ALWAYS_INLINE bool step_to_caller(struct frame *frame, struct frame_rule rule, struct frame_window *window)
{
    uintptr_t base = frame->stack_pointer;
    if (rule.kind != FRAME_FROM_STACK_POINTER) {
        if (UNLIKELY(rule.kind == FRAME_SIGNAL))
            return step_over_signal(frame, window);
        if (rule.kind == FRAME_LAST || !frame_window_read(window, frame->frame_pointer_place, &base))
            return false;
    }
    uintptr_t caller = base + rule.offset_bytes;
    if (UNLIKELY(rule.kind == FRAME_REALIGNED)) {
        frame->frame_pointer_place = base;
        if (!frame_window_read(window, caller, &caller))
            return false;
    } else if (rule.frame_pointer_offset_bytes != FRAME_POINTER_UNCHANGED) {
        frame->frame_pointer_place = rule.frame_pointer_offset_bytes == FRAME_POINTER_LOST
                                         ? 0
                                         : caller + rule.frame_pointer_offset_bytes;
    }
    /* Only a signal leads downwards, so garbage cannot make a loop of the frames that are not counted. */
    if (caller <= frame->stack_pointer)
        return false;
    frame->stack_pointer = caller;
    return frame_window_read(window, caller - sizeof(uintptr_t), &frame->return_address);
}

static bool may_be_code(uintptr_t address)
{
    return address - OS_PAGE_BYTES < ((uintptr_t)1 << CPU_ADDRESS_BITS) - OS_PAGE_BYTES;
}

static void walk(struct frame_cache *cache, struct frame frame, struct os_stack *stack, size_t most_frames)
{
    struct frame_window window = frame_window_above(frame.stack_pointer);
    size_t count = 0;
    do {
        struct frame_rule rule = frame_cache_rule(cache, frame.return_address - 1);
        if (count || !rule.is_ours) {
            if (count == most_frames) {
                stack->is_truncated = true;
                break;
            }
            stack->frames[count++] = frame.return_address;
        }
        if (!step_to_caller(&frame, rule, &window))
            break;
    } while (may_be_code(frame.return_address));
    stack->count = count;
}

NOINLINE void os_stack_capture(struct os_stack *stack, size_t most_frames)
{
    stack->count = 0;
    stack->is_truncated = false;
    int saved_errno = errno;
    struct frame_cache *cache = frame_cache_get();
    uintptr_t frame_pointer;
    struct frame here = {.frame_pointer_place = (uintptr_t)&frame_pointer};
    __asm__ volatile("mov %%rbp, %0\n\t"
                     "mov %%rsp, %1\n\t"
                     "lea 0(%%rip), %2"
                     : "=m"(frame_pointer), "=r"(here.stack_pointer), "=r"(here.return_address));
    /* Where modules cannot be found, not even this frame is known to be ours. */
    if (cache && frame_cache_rule(cache, here.return_address - 1).is_ours)
        walk(cache, here, stack, min_size(most_frames, OS_MOST_FRAMES));
    errno = saved_errno;
}
