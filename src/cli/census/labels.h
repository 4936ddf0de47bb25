/* The names of types, functions and files, each stored once until the command ends.
 * Equal names are the same pointer. They are UTF-8, but may hold any character. */
#pragma once

#include "cli/reading/recording.h"

#define LABEL_OF_THE_UNKNOWN "(unknown)"

/* NULL for a null or empty text. */
const char *label_of_text(struct jfr_value text);
/* Never NULL. A JVM's class is spelled as Java prints it: java.lang.String[]. */
const char *label_of_class(struct jfr_value class, const struct recorded_run *run);
/* Of a JVM's class. NULL if the recording does not say. */
const char *label_of_loader(struct jfr_value class, const struct recorded_run *run);
/* One that stands for both. */
const char *label_of_pair(const char *first, const char *second);

/* Labels are numbered from 0 without gaps. */
size_t label_number(const char *label);
size_t label_count(void);
