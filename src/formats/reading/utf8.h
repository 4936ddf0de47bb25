/* Text from a program or a file may be any bytes, and output must be UTF-8. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    UTF8_REPLACEMENT = 0xfffd,
    UTF8_LONGEST_SEQUENCE = 4,
    /* A stray byte becomes U+FFFD, which takes three. */
    UTF8_REPAIR_GROWTH = 3,
};

/* Decodes one character, or one stray byte as U+FFFD, and returns its length. `available` is not 0. */
size_t utf8_get(const char *text, size_t available, uint32_t *code_point);
/* Writes U+FFFD for a surrogate. Returns the end of what was written. */
char *utf8_put(char *out, uint32_t code_point);

/* Copies the bytes with U+FFFD in place of each that is not part of a well-formed sequence.
 * `out` has room for UTF8_REPAIR_GROWTH times `length`. Returns the end of what was written. */
char *utf8_repair(char *out, const char *bytes, size_t length);
