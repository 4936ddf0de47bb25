/* Reads the numbers that unwind tables are made of. */
#pragma once

#include "os/compiler.h"

#include <stdbool.h>
#include <stdint.h>

/* next <= end. A read beyond the end gives zero and sets `has_failed`. */
struct frame_bytes {
    const uint8_t *next;
    const uint8_t *end;
    bool has_failed;
};

static inline bool frame_has_more(const struct frame_bytes *bytes)
{
    return bytes->next < bytes->end && !bytes->has_failed;
}

static inline uint8_t frame_read_byte(struct frame_bytes *bytes)
{
    if (bytes->next < bytes->end)
        return *bytes->next++;
    bytes->has_failed = true;
    return 0;
}

uint64_t frame_read_fixed(struct frame_bytes *bytes, size_t size_bytes);

/* LEB128. */
uint64_t frame_read_unsigned(struct frame_bytes *bytes);
int64_t frame_read_signed(struct frame_bytes *bytes);

/* A number in the format that a DW_EH_PE encoding names, not yet added to its base. */
uint64_t frame_read_encoded(struct frame_bytes *bytes, uint8_t encoding);

/* A length, and so many bytes. */
struct frame_bytes frame_read_block(struct frame_bytes *bytes);
