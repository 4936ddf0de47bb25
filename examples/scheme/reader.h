/* From source text in UTF-8 to data. */
#ifndef SCHEME_READER_H
#define SCHEME_READER_H

#include "value.h"

struct reader {
    const unsigned char *next;
    const unsigned char *end;
    size_t line;
    unsigned depth;
};

/* The next top-level form, or NULL at the end. It sets location.line. */
value read_form(struct reader *reader);

/* As in #\newline. NULL for a character that has no name. */
const char *character_name(uint32_t character);

/* The characters from 7 on are written in strings as a backslash and one of these. */
#define CONTROL_ESCAPES "abtnvfr"

#endif
