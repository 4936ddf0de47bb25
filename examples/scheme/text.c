#include "text.h"

#include "heap.h"

#include <string.h>

struct text *text_begin(void)
{
    static struct text text;
    ARRAY_RESERVE(&text, 1);
    text.count = 0;
    return &text;
}

void text_add(struct text *text, uint32_t character)
{
    ARRAY_ADD(text, character);
}

void text_add_ascii(struct text *text, const char *ascii)
{
    while (*ascii)
        text_add(text, *ascii++);
}

void text_add_string(struct text *text, const struct string *string)
{
    ARRAY_RESERVE(text, text->count + string->length);
    memcpy(text->items + text->count, string->characters, string->length * sizeof(uint32_t));
    text->count += string->length;
}

void text_add_integer(struct text *text, int64_t number, unsigned radix)
{
    if (number < 0) {
        text_add(text, '-');
        number = -number;
    }
    if (number >= radix)
        text_add_integer(text, number / radix, radix);
    text_add(text, "0123456789abcdefghijklmnopqrstuvwxyz"[number % radix]);
}

bool text_is(const struct text *text, const char *ascii)
{
    if (text->count != strlen(ascii))
        return false;
    for (size_t i = 0; i < text->count; i++)
        if (text->items[i] != (uint32_t)ascii[i])
            return false;
    return true;
}

value text_to_string(const struct text *text)
{
    struct string *string = make_string(text->count);
    memcpy(string->characters, text->items, text->count * sizeof(uint32_t));
    return string;
}

const char *text_to_utf8(const struct text *text, size_t *bytes)
{
    static struct {
        ARRAY_MEMBERS(char);
    } utf8;
    static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};

    utf8.count = 0;
    for (size_t i = 0; i < text->count; i++) {
        uint32_t character = text->items[i];
        int trailing = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
        ARRAY_ADD(&utf8, leads[trailing] | character >> 6 * trailing);
        while (trailing-- > 0)
            ARRAY_ADD(&utf8, 0x80 | (character >> 6 * trailing & 0x3F));
    }
    if (bytes)
        *bytes = utf8.count;
    ARRAY_ADD(&utf8, '\0');
    return utf8.items;
}

unsigned digit_value(uint32_t character)
{
    if (character >= '0' && character <= '9')
        return character - '0';
    character |= 'a' - 'A';
    return character >= 'a' && character <= 'z' ? character - 'a' + 10 : 36;
}

/* Moves past one character if it is one of these. */
static bool skip(const struct text *text, size_t *at, const char *choices)
{
    for (; *at < text->count && *choices; choices++) {
        if (text->items[*at] == (uint32_t)*choices) {
            ++*at;
            return true;
        }
    }
    return false;
}

static size_t skip_digits(const struct text *text, size_t *at, unsigned radix)
{
    size_t start = *at;
    while (*at < text->count && digit_value(text->items[*at]) < radix)
        ++*at;
    return *at - start;
}

bool text_is_numeric(const struct text *text)
{
    size_t at = 0;
    skip(text, &at, "+-");
    size_t digits = skip_digits(text, &at, 10);
    if (digits > 0 && skip(text, &at, "/"))
        return skip_digits(text, &at, 10) > 0 && at == text->count;
    if (skip(text, &at, "."))
        digits += skip_digits(text, &at, 10);
    if (skip(text, &at, "eE")) {
        skip(text, &at, "+-");
        if (skip_digits(text, &at, 10) == 0)
            return false;
    }
    return digits > 0 && at == text->count;
}

value text_to_integer(const struct text *text, unsigned radix)
{
    size_t first = 0;
    bool is_negative = skip(text, &first, "+-") && text->items[0] == '-';
    size_t end = first;
    if (skip_digits(text, &end, radix) == 0 || end < text->count) {
        if (radix == 10 && text_is_numeric(text))
            fail("only integers are supported: %s", text_to_utf8(text, NULL));
        return FALSE;
    }
    int64_t magnitude = 0;
    for (size_t i = first; i < end; i++) {
        unsigned digit = digit_value(text->items[i]);
        if (magnitude > (LARGEST_INTEGER + is_negative - digit) / radix)
            fail("integer overflow: %s needs more than 62 bits", text_to_utf8(text, NULL));
        magnitude = magnitude * radix + digit;
    }
    return make_integer(is_negative ? -magnitude : magnitude);
}
