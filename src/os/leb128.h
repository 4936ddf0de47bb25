/* DWARF's numbers of any length, for the readers of unwind tables and of debug information. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Takes bytes from `next_byte`. One of over 64 bits gives zero and sets `*has_failed`. */
static inline uint64_t leb128_read(uint8_t (*next_byte)(void *source), void *source, bool is_signed,
                                   bool *has_failed)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        uint8_t byte = next_byte(source);
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (!(byte & 0x80))
            return is_signed && (byte & 0x40) ? value | ~UINT64_C(0x7F) << shift : value;
    }
    *has_failed = true;
    return 0;
}
