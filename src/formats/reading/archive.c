#include "formats/reading/archive.h"

#include <string.h>

/* Places in a ustar header. */
enum {
    SIZE_OFFSET = 124,
    SIZE_BYTES = 12,
    CHECKSUM_OFFSET = 148,
    CHECKSUM_BYTES = 8,
    TYPE_OFFSET = 156,
    MAGIC_OFFSET = 257,
};

static bool has_at(const uint8_t *head, size_t length, size_t offset, const char *bytes, size_t count)
{
    return length >= offset + count && memcmp(head + offset, bytes, count) == 0;
}

static bool names_recording(const uint8_t *head, size_t length)
{
    return has_at(head, length, 0, ARCHIVE_RECORDING_NAME, sizeof ARCHIVE_RECORDING_NAME);
}

bool archive_matches(const uint8_t *head, size_t length)
{
    return names_recording(head, length) || has_at(head, length, MAGIC_OFFSET, "ustar", strlen("ustar"));
}

static bool read_octal(const uint8_t *field, size_t bytes, uint64_t *number)
{
    const uint8_t *end = field + bytes;
    while (field < end && *field == ' ')
        field++;
    for (*number = 0; field < end && *field >= '0' && *field <= '7'; field++)
        *number = *number * 8 + (*field - '0');
    return field == end || *field == ' ' || *field == '\0';
}

static bool has_right_checksum(const uint8_t *header)
{
    uint64_t sum = 0, stated = 0;
    for (size_t index = 0; index < ARCHIVE_HEADER_BYTES; index++)
        sum += index - CHECKSUM_OFFSET < CHECKSUM_BYTES ? ' ' : header[index];
    return read_octal(header + CHECKSUM_OFFSET, CHECKSUM_BYTES, &stated) && stated == sum;
}

const char *archive_read_header(const uint8_t *head, size_t length, uint64_t *recording_bytes)
{
    if (length < ARCHIVE_HEADER_BYTES)
        return "the archive is cut off in its first header";
    if (!names_recording(head, length) || (head[TYPE_OFFSET] != '0' && head[TYPE_OFFSET] != '\0'))
        return "it is a tar archive, but not an incident's, whose first member is " ARCHIVE_RECORDING_NAME
               "; unpack it with tar";
    if (!has_right_checksum(head) || !read_octal(head + SIZE_OFFSET, SIZE_BYTES, recording_bytes))
        return "the archive's first header is damaged";
    return NULL;
}
