/* The calling thread's native stack. Nothing here calls malloc, takes a lock of libc's or the loader's,
 * changes errno, or reads memory that may be unmapped, so it is safe with the world stopped and on any
 * fiber. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    OS_MOST_FRAMES = 64
};

/* Return addresses, innermost first, from the program's call into this library on. */
struct os_stack {
    size_t count;
    bool is_truncated;
    uintptr_t frames[OS_MOST_FRAMES];
};

/* Takes up to `most_frames`. It ends early at code without unwind tables, whose address is the last. */
void os_stack_capture(struct os_stack *stack, size_t most_frames);
