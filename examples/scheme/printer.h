/* From data to text, in Guile's notation. */
#ifndef SCHEME_PRINTER_H
#define SCHEME_PRINTER_H

#include "text.h"

enum style {
    STYLE_DISPLAY,
    STYLE_WRITE,
};

/* Adds to the text, and breaks off once that has `most_characters`. It does not allocate in the heap. */
void print(struct text *text, value datum, enum style style, size_t most_characters);

#endif
