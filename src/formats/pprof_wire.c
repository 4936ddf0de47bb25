#include "formats/pprof_wire.h"

#define REPLACEMENT_CHARACTER "\xEF\xBF\xBD"

enum {
    WIRE_NUMBER = 0,
    WIRE_COUNTED = 2,
    WIRE_TYPE_BITS = 3,
    LONGEST_NUMBER_BYTES = 10,
};

static size_t encode(uint8_t septets[LONGEST_NUMBER_BYTES], uint64_t number)
{
    size_t count = 0;
    for (; number > 0x7F; number >>= 7)
        septets[count++] = (uint8_t)(number | 0x80);
    septets[count] = (uint8_t)number;
    return count + 1;
}

void pprof_put_number(struct bytes *bytes, uint64_t number)
{
    if (bytes_reserve(bytes, LONGEST_NUMBER_BYTES))
        bytes->count += encode((uint8_t *)bytes_at(bytes, bytes->count), number);
}

void pprof_put_field(struct bytes *bytes, unsigned field, uint64_t number)
{
    if (!number)
        return;
    pprof_put_number(bytes, field << WIRE_TYPE_BITS | WIRE_NUMBER);
    pprof_put_number(bytes, number);
}

size_t pprof_begin(struct bytes *bytes, unsigned field)
{
    pprof_put_number(bytes, field << WIRE_TYPE_BITS | WIRE_COUNTED);
    return bytes->count;
}

void pprof_end(struct bytes *bytes, size_t start)
{
    uint8_t length[LONGEST_NUMBER_BYTES];
    size_t content_bytes = bytes->count - start, length_bytes = encode(length, content_bytes);
    if (!bytes_reserve(bytes, length_bytes))
        return;
    memmove(bytes_at(bytes, start + length_bytes), bytes_at(bytes, start), content_bytes);
    memcpy(bytes_at(bytes, start), length, length_bytes);
    bytes->count += length_bytes;
}

void pprof_put_text(struct bytes *bytes, unsigned field, const char *text)
{
    size_t start = pprof_begin(bytes, field);
    while (*text) {
        size_t count = utf8_character_bytes(text);
        bytes_add(bytes, count ? text : REPLACEMENT_CHARACTER, count ?: strlen(REPLACEMENT_CHARACTER));
        text += count ?: 1;
    }
    pprof_end(bytes, start);
}
