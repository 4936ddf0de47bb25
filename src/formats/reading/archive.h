/* The HotSpot agent's incident archive: a ustar file whose first member is the recording. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ARCHIVE_RECORDING_NAME "recording.jfr"

enum {
    /* The recording follows. */
    ARCHIVE_HEADER_BYTES = 512,
};

/* Whether a file that begins so is meant to be a tar file, whole or not. */
bool archive_matches(const uint8_t *head, size_t length);

/* NULL if it is an incident archive, or else what is wrong. */
const char *archive_read_header(const uint8_t *head, size_t length, uint64_t *recording_bytes);
