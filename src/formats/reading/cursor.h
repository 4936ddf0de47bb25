/* Decodes JFR's numbers and strings. A read that would pass the limit fails the source and yields zeros,
 * so callers check for failure only where they loop. */
#pragma once

#include "formats/reading/source.h"

/* offset <= limit <= the size of the source. */
struct cursor {
    struct source *source;
    uint64_t offset;
    uint64_t limit;
};

enum {
    CURSOR_LONGEST_NUMBER = 9,
};

/* Returns whether the bytes were there. */
bool cursor_skip(struct cursor *cursor, uint64_t length);
uint8_t cursor_byte(struct cursor *cursor);
uint64_t cursor_big_endian(struct cursor *cursor, unsigned length);
/* Returns false, and fails nothing, where the number passes the limit. */
bool cursor_try_number(struct cursor *cursor, uint64_t *number);
uint64_t cursor_number(struct cursor *cursor);
/* A number of `things` that follow, each of a byte or more. */
uint64_t cursor_count(struct cursor *cursor, const char *things);

enum string_encoding {
    STRING_NULL,
    STRING_EMPTY,
    STRING_CONSTANT,
    STRING_UTF8,
    STRING_UTF16,
    STRING_LATIN1,
};

void cursor_skip_string(struct cursor *cursor);
/* Reads a string of any encoding but STRING_CONSTANT as UTF-8 with a final zero, cut at a character to fit.
 * U+FFFD stands for a zero or what is malformed. Returns the length. */
size_t cursor_string(struct cursor *cursor, char *out, size_t capacity);
