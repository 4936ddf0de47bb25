/* Reads one option's value, once its extent is known. */
#pragma once

#include "options/table.h"
#include "options/text.h"

/* `quote` is the character that enclosed the value and is doubled inside it, or zero. */
bool option_set(const struct option_family *family, void *values, const struct option_declaration *option,
                struct text value, char quote, struct options_error *error);

/* Reads on, off, yes, no, true, false, 1 or 0. */
bool switch_read(struct text word, bool *enabled);

/* Sets the rotation from what follows the name in "-Xverbosegclog:NAME,FILES,CYCLES", and removes that from
 * the front of `rest`. Either number may be missing. */
bool option_take_rotation(struct options *options, struct text *rest, struct options_error *error);
