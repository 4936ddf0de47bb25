/* The layout of an incident archive: a POSIX tar file whose first member is the recording. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define ARCHIVE_RECORDING_NAME "recording.jfr"

enum {
    /* A header is one, a member's content is padded to whole ones, and two of zeros end the file. */
    USTAR_BLOCK_BYTES = 512,
    USTAR_END_BYTES = 2 * USTAR_BLOCK_BYTES,
};

/* What the size of a member can say. */
#define USTAR_MOST_BYTES ((UINT64_C(1) << 33) - 1)

/* Numbers are in octal. */
struct ustar_header {
    char name[100];
    char mode[8], user[8], group[8];
    char size[12], time[12];
    char checksum[8];
    char type;
    char link[100];
    char magic[6], version[2];
    char rest[247];
};

_Static_assert(sizeof(struct ustar_header) == USTAR_BLOCK_BYTES, "a header is a block");

static inline uint64_t ustar_checksum(const struct ustar_header *header)
{
    uint64_t sum = 0;
    for (size_t index = 0; index < sizeof *header; index++)
        sum += index - offsetof(struct ustar_header, checksum) < sizeof header->checksum
                   ? ' '
                   : ((const uint8_t *)header)[index];
    return sum;
}

static inline uint64_t ustar_padding_bytes(uint64_t content_bytes)
{
    return -content_bytes % USTAR_BLOCK_BYTES;
}

/* Of a regular file that only its owner can read. */
struct ustar_header ustar_header_for(const char *name, uint64_t bytes, uint64_t unix_seconds);
