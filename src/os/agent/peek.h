/* Reads this process's own memory through the kernel, so that an address which has just been unmapped is an
 * error and no crash. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    OS_MOST_PEEKS = 512
};

/* False if the system allows no way of doing so. */
bool os_peek_open(void);

/* Returns how many bytes could be read. */
size_t os_peek_some(uintptr_t address, void *out, size_t bytes);

static inline bool os_peek(uintptr_t address, void *out, size_t bytes)
{
    return os_peek_some(address, out, bytes) == bytes;
}

/* Zero if it cannot be read. */
uintptr_t os_peek_word(uintptr_t address);

/* The word at each of up to OS_MOST_PEEKS aligned addresses, likewise. */
void os_peek_words(const uintptr_t *addresses, uintptr_t *words, size_t count);
