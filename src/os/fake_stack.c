#include "os/fake_stack.h"

#include "os/compiler.h"

#include <stdint.h>

/* The sanitizer's public interface, which only such a program has. */
__attribute__((weak)) void *__asan_get_current_fake_stack(void);
__attribute__((weak)) void *__asan_addr_is_in_fake_stack(void *fake_stack, void *address, void **start,
                                                         void **end);

void *os_fake_stack(void)
{
    return __asan_get_current_fake_stack ? __asan_get_current_fake_stack() : NULL;
}

READS_CONSERVATIVELY void os_visit_fake_frames(void *fake_stack, const char *start, const char *end,
                                               range_visitor visit, void *context)
{
    if (!fake_stack)
        return;
    for (void *const *word = (void *const *)round_up((uintptr_t)start, sizeof *word);
         (const char *)(word + 1) <= end; word++) {
        void *frame_start, *frame_end;
        if (__asan_addr_is_in_fake_stack(fake_stack, *word, &frame_start, &frame_end))
            visit(frame_start, frame_end, context);
    }
}
