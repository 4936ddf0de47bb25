#include "formats/reading/utf8.h"

#include <stdbool.h>

enum {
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
        code_point = UTF8_REPLACEMENT;
    unsigned length = UTF8_LONGEST_SEQUENCE;
    while (code_point < least_code_point[length])
        length--;
    for (unsigned index = length - 1; index > 0; index--, code_point >>= 6)
        out[index] = (char)(0x80 | (code_point & 0x3f));
    out[0] = (char)(lead_bits[length] | code_point);
    return out + length;
}

size_t utf8_get(const char *text, size_t available, uint32_t *code_point)
{
    const uint8_t *bytes = (const uint8_t *)text;
    *code_point = bytes[0] < 0x80 ? bytes[0] : UTF8_REPLACEMENT;
    size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc0 || length > available)
        return 1;
    uint32_t sum = bytes[0] - lead_bits[length];
    for (size_t index = 1; index < length; index++) {
        if ((bytes[index] & 0xc0) != 0x80)
            return 1;
        sum = sum << 6 | (bytes[index] & 0x3f);
    }
    if (sum < least_code_point[length] || !is_character(sum))
        return 1;
    *code_point = sum;
    return length;
}

char *utf8_repair(char *out, const char *bytes, size_t length)
{
    for (const char *end = bytes + length; bytes < end;) {
        uint32_t code_point;
        bytes += utf8_get(bytes, (size_t)(end - bytes), &code_point);
        out = utf8_put(out, code_point);
    }
    return out;
}
