/* Finding the recording in the HotSpot agent's incident archive. It follows the first header. */
#pragma once

#include "formats/ustar.h"

#include <stdbool.h>

/* Whether a file that begins so is meant to be a tar file, whole or not. */
bool archive_matches(const uint8_t *head, size_t length);

/* NULL if it is an incident archive, or else what is wrong. */
const char *archive_read_header(const uint8_t *head, size_t length, uint64_t *recording_bytes);
