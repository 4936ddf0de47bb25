#include "formats/reading/cursor.h"

#include "formats/reading/utf8.h"

#include <inttypes.h>
#include <string.h>

static void overrun(struct cursor *cursor)
{
    source_damaged(cursor->source, cursor->offset, "a value runs past the end of its record");
    cursor->offset = cursor->limit;
}

bool cursor_skip(struct cursor *cursor, uint64_t length)
{
    if (length > cursor->limit - cursor->offset) {
        overrun(cursor);
        return false;
    }
    cursor->offset += length;
    return true;
}

uint8_t cursor_byte(struct cursor *cursor)
{
    return cursor_skip(cursor, 1) ? *source_at(cursor->source, cursor->offset - 1) : 0;
}

uint64_t cursor_big_endian(struct cursor *cursor, unsigned length)
{
    uint64_t number = 0;
    while (length--)
        number = number << 8 | cursor_byte(cursor);
    return number;
}

bool cursor_try_number(struct cursor *cursor, uint64_t *number)
{
    uint64_t sum = 0;
    const uint8_t *byte = NULL;
    for (uint64_t offset = cursor->offset, shift = 0; offset < cursor->limit; offset++, shift += 7) {
        byte = byte && offset % SOURCE_PAGE_BYTES ? byte + 1 : source_at(cursor->source, offset);
        if (*byte < 0x80 || shift == 7 * (CURSOR_LONGEST_NUMBER - 1)) {
            *number = sum | (uint64_t)*byte << shift;
            cursor->offset = offset + 1;
            return true;
        }
        sum |= (uint64_t)(*byte & 0x7f) << shift;
    }
    return false;
}

uint64_t cursor_number(struct cursor *cursor)
{
    uint64_t number = 0;
    if (!cursor_try_number(cursor, &number))
        overrun(cursor);
    return number;
}

uint64_t cursor_count(struct cursor *cursor, const char *things)
{
    uint64_t start = cursor->offset;
    uint64_t count = cursor_number(cursor);
    if (count <= cursor->limit - cursor->offset)
        return count;
    source_damaged(cursor->source, start, "%" PRIu64 " %s do not fit in their record", count, things);
    return 0;
}

/* Returns how many units follow. */
static uint64_t begin_string(struct cursor *cursor, enum string_encoding *encoding)
{
    *encoding = cursor_byte(cursor);
    if (*encoding > STRING_LATIN1)
        source_damaged(cursor->source, cursor->offset - 1, "a string has the unknown encoding %u", *encoding);
    else if (*encoding >= STRING_UTF8)
        return cursor_count(cursor, "characters");
    else if (*encoding == STRING_CONSTANT)
        cursor_number(cursor);
    return 0;
}

void cursor_skip_string(struct cursor *cursor)
{
    enum string_encoding encoding;
    uint64_t units = begin_string(cursor, &encoding);
    if (encoding != STRING_UTF16)
        cursor_skip(cursor, units);
    else
        while (units--)
            cursor_number(cursor);
}

static uint32_t take_utf16(struct cursor *cursor, uint64_t *units)
{
    uint32_t first = (uint16_t)cursor_number(cursor);
    --*units;
    if (first >> 10 != 0xd800 >> 10 || *units == 0)
        return first;
    struct cursor ahead = *cursor;
    uint32_t second = (uint16_t)cursor_number(&ahead);
    if (second >> 10 != 0xdc00 >> 10)
        return first;
    *cursor = ahead;
    --*units;
    return 0x10000 + ((first & 0x3ff) << 10 | (second & 0x3ff));
}

static uint32_t take_character(struct cursor *cursor, enum string_encoding encoding, uint64_t *units)
{
    if (encoding == STRING_UTF16)
        return take_utf16(cursor, units);
    uint32_t code_point = *source_at(cursor->source, cursor->offset);
    size_t length = 1;
    if (encoding == STRING_UTF8 && code_point >= 0x80) {
        char bytes[UTF8_LONGEST_SEQUENCE];
        length = *units < sizeof bytes ? *units : sizeof bytes;
        source_copy(cursor->source, cursor->offset, bytes, length);
        length = utf8_get(bytes, length, &code_point);
    }
    cursor->offset += length;
    *units -= length;
    return code_point;
}

size_t cursor_string(struct cursor *cursor, char *out, size_t capacity)
{
    enum string_encoding encoding;
    size_t length = 0;
    for (uint64_t units = begin_string(cursor, &encoding); units > 0;) {
        uint32_t code_point = take_character(cursor, encoding, &units);
        if (code_point && code_point < 0x80 && length + 1 < capacity) {
            out[length++] = (char)code_point;
            continue;
        }
        char bytes[UTF8_LONGEST_SEQUENCE];
        size_t count = (size_t)(utf8_put(bytes, code_point ? code_point : UTF8_REPLACEMENT) - bytes);
        if (length + count >= capacity)
            break;
        memcpy(out + length, bytes, count);
        length += count;
    }
    out[length] = '\0';
    return length;
}
