/* Output under construction, in memory that is never scanned and does not come from malloc. */
#pragma once

#include "os/buffer.h"

#include <stdint.h>
#include <string.h>

/* All zero is empty. Once memory has run out, whatever is added is lost and the rest is of no use. */
struct bytes {
    struct buffer memory;
    size_t count;
    bool has_failed;
};

static inline char *bytes_at(const struct bytes *bytes, size_t offset)
{
    return (char *)bytes->memory.data + offset;
}

/* Whether so many more fit. */
static inline bool bytes_reserve(struct bytes *bytes, size_t count)
{
    if (LIKELY(buffer_reserve(&bytes->memory, bytes->count + count)))
        return true;
    bytes->has_failed = true;
    return false;
}

static inline void bytes_clear(struct bytes *bytes)
{
    bytes->count = 0;
    bytes->has_failed = false;
}

void bytes_add(struct bytes *bytes, const void *data, size_t count);
void bytes_add_zeros(struct bytes *bytes, size_t count);
void bytes_free(struct bytes *bytes);

/* Knows %s, %u, %X and %%, with "-" or "0", a width, and "l" or "z". It is several times as fast as printf,
 * and ignores the locale. */
void bytes_print(struct bytes *bytes, const char *format, ...) PRINTF_LIKE(2);

/* For it: a number of thousandths, and a time in milliseconds. */
#define THOUSANDTHS "lu.%03lu"
#define AS_THOUSANDTHS(value) (uint64_t)(value) / 1000, (uint64_t)(value) % 1000
#define AS_MILLISECONDS(ns) AS_THOUSANDTHS((ns) / 1000)

/* The length of the well-formed UTF-8 character that begins a text, or 0. */
size_t utf8_character_bytes(const char *text);
