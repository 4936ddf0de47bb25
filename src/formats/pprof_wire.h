/* The wire format of protocol buffers. */
#pragma once

#include "formats/bytes.h"

/* An element of a packed field. */
void pprof_put_number(struct bytes *bytes, uint64_t number);

/* Zero, the default, is left out. */
void pprof_put_field(struct bytes *bytes, unsigned field, uint64_t number);

/* A message, a text or a packed field is what is added between these two. They nest. */
size_t pprof_begin(struct bytes *bytes, unsigned field);
void pprof_end(struct bytes *bytes, size_t start);

/* Strict readers refuse what is not UTF-8, so such bytes become U+FFFD. */
void pprof_put_text(struct bytes *bytes, unsigned field, const char *text);
