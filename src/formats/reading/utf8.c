#include "formats/reading/utf8.h"

#include <stdbool.h>
#include <string.h>

enum {
    REPLACEMENT_CHARACTER = 0xfffd,
    LAST_CODE_POINT = 0x10ffff,
};

/* By the length of the sequence. */
static const uint32_t least_code_point[] = {0, 0, 0x80, 0x800, 0x10000};
static const uint8_t lead_bits[] = {0, 0, 0xc0, 0xe0, 0xf0};

static bool is_character(uint32_t code_point)
{
    return code_point <= LAST_CODE_POINT && (code_point < 0xd800 || code_point > 0xdfff);
}

char *utf8_put(char *out, uint32_t code_point)
{
    if (!is_character(code_point))
        code_point = REPLACEMENT_CHARACTER;
    unsigned length = UTF8_LONGEST_SEQUENCE;
    while (code_point < least_code_point[length])
        length--;
    for (unsigned index = length - 1; index > 0; index--, code_point >>= 6)
        out[index] = (char)(0x80 | (code_point & 0x3f));
    out[0] = (char)(lead_bits[length] | code_point);
    return out + length;
}

/* 0 when no well-formed sequence starts here. */
static size_t sequence_length(const uint8_t *bytes, size_t available)
{
    if (bytes[0] < 0x80)
        return 1;
    size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc0 || length > available)
        return 0;
    uint32_t code_point = bytes[0] - lead_bits[length];
    for (size_t index = 1; index < length; index++) {
        if ((bytes[index] & 0xc0) != 0x80)
            return 0;
        code_point = code_point << 6 | (bytes[index] & 0x3f);
    }
    return code_point >= least_code_point[length] && is_character(code_point) ? length : 0;
}

char *utf8_repair(char *out, const char *bytes, size_t length)
{
    for (const char *end = bytes + length; bytes < end;) {
        size_t whole = sequence_length((const uint8_t *)bytes, (size_t)(end - bytes));
        out = whole ? mempcpy(out, bytes, whole) : utf8_put(out, REPLACEMENT_CHARACTER);
        bytes += whole ? whole : 1;
    }
    return out;
}
