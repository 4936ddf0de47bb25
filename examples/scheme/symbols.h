/* The table that makes symbols of one name the same object. */
#ifndef SCHEME_SYMBOLS_H
#define SCHEME_SYMBOLS_H

#include "text.h"

void symbols_start(void);

struct symbol *intern(const struct text *name);
struct symbol *intern_ascii(const char *name);

/* Unlike a comparison with intern_ascii's result, this does not allocate. */
bool is_named(value any, const char *name);

uint64_t hash_characters(const uint32_t *characters, size_t count);

#endif
