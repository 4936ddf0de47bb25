#include "options/size.h"

#include "options/options.h"

#include <stdint.h>
#include <stdio.h>

enum {
    UNIT_COUNT = 5,
    UNIT_SPELLINGS = 4,
    BITS_PER_UNIT = 10,
};

static const char units[UNIT_COUNT][UNIT_SPELLINGS][sizeof "bytes"] = {
    {"", "b", "byte", "bytes"}, {"k", "kb", "ki", "kib"}, {"m", "mb", "mi", "mib"},
    {"g", "gb", "gi", "gib"},   {"t", "tb", "ti", "tib"},
};

/* Zero when the word names no unit. */
static size_t unit_bytes(struct text word)
{
    for (unsigned unit = 0; unit < UNIT_COUNT; unit++)
        for (unsigned spelling = 0; spelling < UNIT_SPELLINGS; spelling++)
            if (text_is_name(word, units[unit][spelling]))
                return (size_t)1 << (unit * BITS_PER_UNIT);
    return 0;
}

bool size_is_unit(struct text word)
{
    return text_length(word) > 0 && unit_bytes(word) > 0;
}

/* Working from the last digit keeps the sum below ten units, however many digits there are. */
static size_t fraction_bytes(struct text digits, size_t unit)
{
    size_t bytes = 0;
    for (const char *digit = digits.end; digit > digits.start; digit--)
        bytes = (bytes + (size_t)(digit[-1] - '0') * unit) / 10;
    return bytes;
}

enum size_reading size_read(struct text text, size_t *bytes)
{
    text = text_trimmed(text);
    struct text whole = text_take_while(&text, character_is_digit);
    bool has_point = text_take_character(&text, '.');
    struct text fraction = text_take_while(&text, character_is_digit);
    size_t unit = unit_bytes(text_trimmed(text));
    if (unit == 0 || text_length(has_point ? fraction : whole) == 0 || (has_point && unit == 1))
        return SIZE_MALFORMED;

    size_t total = 0;
    for (const char *digit = whole.start; digit < whole.end; digit++)
        if (__builtin_mul_overflow(total, 10, &total) || __builtin_add_overflow(total, *digit - '0', &total))
            return SIZE_TOO_LARGE;
    /* The bound lets callers round a size up, or add two, without overflow. */
    if (__builtin_mul_overflow(total, unit, &total) || total > PTRDIFF_MAX)
        return SIZE_TOO_LARGE;
    *bytes = total + fraction_bytes(fraction, unit);
    return SIZE_VALID;
}

struct size_name size_name(size_t bytes)
{
    unsigned unit = 0;
    for (; bytes && bytes % (1 << BITS_PER_UNIT) == 0 && unit + 1 < UNIT_COUNT; unit++)
        bytes >>= BITS_PER_UNIT;
    struct size_name name;
    (void)snprintf(name.text, sizeof name.text, "%zu%.1s", bytes, units[unit][0]);
    return name;
}

bool options_parse_size(const char *text, size_t *bytes)
{
    return size_read(text_of(text), bytes) == SIZE_VALID;
}
