/* Characters on their way into or out of the heap. They stay where they are when objects move. */
#ifndef SCHEME_TEXT_H
#define SCHEME_TEXT_H

#include "array.h"

#include <stdio.h>

struct text {
    ARRAY_MEMBERS(uint32_t);
};

/* Empties the one text that there is, and returns it. */
struct text *text_begin(void);

void text_add(struct text *text, uint32_t character);
void text_add_ascii(struct text *text, const char *ascii);
void text_add_string(struct text *text, const struct string *string);
void text_add_integer(struct text *text, int64_t number, unsigned radix);

bool text_is(const struct text *text, const char *ascii);
value text_to_string(const struct text *text);

/* An integer, or #f if the text is no number. A number of another kind is an error. */
value text_to_integer(const struct text *text, unsigned radix);

/* Whether Scheme would take it for a number of any kind. */
bool text_is_numeric(const struct text *text);

/* Valid until the next call. `bytes` may be NULL. */
const char *text_to_utf8(const struct text *text, size_t *bytes);

/* 36 for a character that is a digit in no radix. */
unsigned digit_value(uint32_t character);

static inline bool is_code_point(int64_t number)
{
    return number >= 0 && number <= 0x10FFFF && !(number >= 0xD800 && number <= 0xDFFF);
}

#endif
