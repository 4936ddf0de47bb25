#include "formats/jfr_values.h"

#include <endian.h>
#include <math.h>

enum {
    LONGEST_NUMBER_BYTES = 9,
    MORE_FOLLOWS = 0x80,
    NULL_TEXT = 0,
    UTF8_TEXT = 3,
};

void jfr_add_numbers(struct bytes *out, const uint64_t *numbers, size_t count)
{
    if (!bytes_reserve(out, count * LONGEST_NUMBER_BYTES))
        return;
    char *next = bytes_at(out, out->count);
    for (size_t i = 0; i < count; i++) {
        uint64_t number = numbers[i];
        /* The last byte has eight bits. */
        for (int more = LONGEST_NUMBER_BYTES - 1; number >= MORE_FOLLOWS && more; more--, number >>= 7)
            *next++ = (char)(number | MORE_FOLLOWS);
        *next++ = (char)number;
    }
    out->count = (size_t)(next - bytes_at(out, 0));
}

void jfr_add_text(struct bytes *out, const char *text, size_t most_bytes)
{
    if (!text) {
        JFR_ADD(out, NULL_TEXT);
        return;
    }
    size_t bytes = strnlen(text, most_bytes);
    while (bytes && (text[bytes] & 0xC0) == 0x80)
        bytes--;
    JFR_ADD(out, UTF8_TEXT, bytes);
    bytes_add(out, text, bytes);
}

static void add_float(struct bytes *out, float fraction)
{
    uint32_t bits;
    memcpy(&bits, &fraction, sizeof bits);
    bits = htobe32(bits);
    bytes_add(out, &bits, sizeof bits);
}

void jfr_add_fraction(struct bytes *out, uint64_t part, uint64_t whole)
{
    add_float(out, (float)part / (float)max_size(whole, 1));
}

void jfr_add_no_fraction(struct bytes *out)
{
    add_float(out, NAN);
}

size_t jfr_begin_record(struct bytes *out, unsigned type)
{
    size_t start = out->count;
    if (bytes_reserve(out, JFR_RECORD_HEAD_BYTES)) {
        *bytes_at(out, start + JFR_SIZE_BYTES) = (char)type;
        out->count += JFR_RECORD_HEAD_BYTES;
    }
    return start;
}

void jfr_end_record(struct bytes *out, size_t start)
{
    if (!out->has_failed)
        jfr_put_record_size(bytes_at(out, start), out->count - start);
}

void jfr_put_record_size(char *place, size_t bytes)
{
    place[0] = (char)(bytes | MORE_FOLLOWS);
    place[1] = (char)(bytes >> 7 | MORE_FOLLOWS);
    place[2] = (char)(bytes >> 14 | MORE_FOLLOWS);
    place[3] = (char)(bytes >> 21);
}

size_t jfr_record_size(const char *place)
{
    size_t bytes = 0;
    for (int i = JFR_SIZE_BYTES - 1; i >= 0; i--)
        bytes = bytes << 7 | (place[i] & (MORE_FOLLOWS - 1));
    return bytes;
}

void jfr_put_big_endian(char *place, uint64_t value)
{
    value = htobe64(value);
    memcpy(place, &value, sizeof value);
}
