/* Reads words at addresses that came from a stack, and so may be anything. */
#pragma once

#include "os/compiler.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* A word can be read at every address from `start` to `start + reach_bytes`. It holds for one capture:
 * a fiber's stack may be gone by the next. */
struct frame_window {
    uintptr_t start;
    size_t reach_bytes;
};

/* The rest of the thread's own stack if the caller is on that, else the rest of the page. */
struct frame_window frame_window_above(uintptr_t stack_pointer);

/* Asks the kernel about the word at `address`. `start` is zero if it cannot be read. */
struct frame_window frame_window_around(uintptr_t address);

READS_CONSERVATIVELY static inline uintptr_t frame_word_at(uintptr_t address)
{
    uintptr_t word;
    memcpy(&word, (const void *)address, sizeof word);
    return word;
}

ALWAYS_INLINE bool frame_window_read(struct frame_window *window, uintptr_t address, uintptr_t *word)
{
    if (UNLIKELY(address - window->start > window->reach_bytes)) {
        struct frame_window other = frame_window_around(address);
        if (!other.start)
            return false;
        *window = other;
    }
    *word = frame_word_at(address);
    return true;
}
