#include "formats/reading/archive.h"

#include <string.h>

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
    return names_recording(head, length) ||
           has_at(head, length, offsetof(struct ustar_header, magic), "ustar", strlen("ustar"));
}

static bool read_octal(const char *field, size_t bytes, uint64_t *number)
{
    const char *end = field + bytes;
    while (field < end && *field == ' ')
        field++;
    for (*number = 0; field < end && *field >= '0' && *field <= '7'; field++)
        *number = *number * 8 + (*field - '0');
    return field == end || *field == ' ' || *field == '\0';
}

const char *archive_read_header(const uint8_t *head, size_t length, uint64_t *recording_bytes)
{
    struct ustar_header header;
    uint64_t checksum = 0;
    if (length < sizeof header)
        return "the archive is cut off in its first header";
    memcpy(&header, head, sizeof header);
    if (!names_recording(head, length) || (header.type != '0' && header.type != '\0'))
        return "it is a tar archive, but not an incident's, whose first member is " ARCHIVE_RECORDING_NAME
               "; unpack it with tar";
    if (!read_octal(header.checksum, sizeof header.checksum, &checksum) ||
        checksum != ustar_checksum(&header) || !read_octal(header.size, sizeof header.size, recording_bytes))
        return "the archive's first header is damaged";
    return NULL;
}
