#include "formats/bytes.h"

#include "os/memory.h"

#include <stdarg.h>

enum {
    /* The digits of a 64-bit number, and room to copy them in one piece from wherever they begin. */
    DIGITS_BYTES = 24,
    WIDEST_FIELD_BYTES = 64,
};

void bytes_add(struct bytes *bytes, const void *data, size_t count)
{
    if (!count || !bytes_reserve(bytes, count))
        return;
    memcpy(bytes_at(bytes, bytes->count), data, count);
    bytes->count += count;
}

void bytes_add_zeros(struct bytes *bytes, size_t count)
{
    if (!count || !bytes_reserve(bytes, count))
        return;
    memset(bytes_at(bytes, bytes->count), 0, count);
    bytes->count += count;
}

void bytes_free(struct bytes *bytes)
{
    if (bytes->memory.data)
        os_unmap(bytes->memory.data, bytes->memory.capacity_bytes);
    *bytes = (struct bytes){0};
}

struct field {
    char flag;
    size_t width;
};

ALWAYS_INLINE char *pad(char *out, char padding, size_t count)
{
    memset(out, padding, WIDEST_FIELD_BYTES);
    return out + count;
}

ALWAYS_INLINE char *put_number(char *out, struct field field, uint64_t number, unsigned base)
{
    char digits[2 * DIGITS_BYTES];
    char *first = digits + DIGITS_BYTES;
    do
        *--first = "0123456789ABCDEF"[number % base];
    while (number /= base);
    size_t count = (size_t)(digits + DIGITS_BYTES - first);
    if (field.width > count)
        out = pad(out, field.flag == '0' ? '0' : ' ', field.width - count);
    memcpy(out, first, DIGITS_BYTES);
    return out + count;
}

static char *put_text(char *out, struct field field, const char *text, size_t count)
{
    if (field.flag != '-')
        out = pad(out, ' ', excess(field.width, count));
    out = mempcpy(out, text, count);
    return field.flag == '-' ? pad(out, ' ', excess(field.width, count)) : out;
}

void bytes_print(struct bytes *bytes, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    while (*format) {
        const char *next = strchrnul(format, '%');
        size_t literal_bytes = (size_t)(next - format);
        struct field field = {0};
        bool has_field = *next != '\0';
        next += has_field;
        if (*next == '-' || *next == '0')
            field.flag = *next++;
        for (; *next >= '0' && *next <= '9'; next++)
            field.width = min_size(field.width * 10 + (size_t)(*next - '0'), WIDEST_FIELD_BYTES);
        bool is_long = *next == 'l' || *next == 'z';
        next += is_long;
        const char *text = *next == 's' ? va_arg(arguments, const char *) : NULL;
        size_t text_bytes = text ? strlen(text) : 0;
        if (!bytes_reserve(bytes, literal_bytes + text_bytes + 2 * (size_t)WIDEST_FIELD_BYTES))
            break;
        char *out = mempcpy(bytes_at(bytes, bytes->count), format, literal_bytes);
        if (*next == 'u' || *next == 'X') {
            uint64_t number = is_long ? va_arg(arguments, uint64_t) : va_arg(arguments, unsigned);
            out = *next == 'u' ? put_number(out, field, number, 10) : put_number(out, field, number, 16);
        } else if (text) {
            out = put_text(out, field, text, text_bytes);
        } else if (has_field) {
            *out++ = '%';
        }
        bytes->count = (size_t)(out - bytes_at(bytes, 0));
        format = next + has_field;
    }
    va_end(arguments);
}

size_t utf8_character_bytes(const char *text)
{
    static const uint32_t least_codes[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *units = (const uint8_t *)text;
    if (units[0] < 0x80)
        return 1;
    size_t count = (size_t)__builtin_clz(~((unsigned)units[0] << 24));
    if (count < 2 || count > 4)
        return 0;
    uint32_t code = units[0] & (0x7FU >> count);
    for (size_t i = 1; i < count; i++) {
        if ((units[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (units[i] & 0x3F);
    }
    bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= least_codes[count] && code <= 0x10FFFF && !is_surrogate ? count : 0;
}
