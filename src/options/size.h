/* Byte counts as people write them. Every unit is a power of 1024, as on a JVM's command line. */
#pragma once

#include "options/text.h"

enum size_reading {
    SIZE_VALID,
    SIZE_MALFORMED,
    SIZE_TOO_LARGE,
};

/* A count in the largest unit that divides it, such as "1536m". */
struct size_name {
    char text[24];
};

enum size_reading size_read(struct text text, size_t *bytes);
bool size_is_unit(struct text word);
struct size_name size_name(size_t bytes);
