/* The names of causes, phases and the like, each stored once until the command ends. */
#pragma once

#include "formats/reading/jfr_reader.h"

/* Equal names are the same pointer. NULL for a null or empty one.
 * Past any number that a collector has, new names all become NAME_OF_THE_REST. */
const char *name_of(struct jfr_value value);

#define NAME_OF_THE_REST "(other)"

/* `name` may be NULL, and `list` ends with NULL. */
bool name_is_among(const char *name, const char *const *list);
bool name_is(const char *name, const char *other);
