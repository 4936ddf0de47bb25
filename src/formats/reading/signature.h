/* Tells a recording, and the files that are mistaken for one, by their first bytes. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    SIGNATURE_BYTES = 4,
};

/* Also true of a signature that is cut off. */
bool signature_matches(const uint8_t *head, size_t length);
/* What the file is instead, and what to do about it. NULL for a recording. */
const char *signature_objection(const uint8_t *head, size_t length);
