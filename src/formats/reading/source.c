#include "formats/reading/source.h"

#include "formats/reading/archive.h"
#include "formats/reading/signature.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void source_fail(struct source *source, const char *format, ...)
{
    if (source_has_failed(source))
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(source->error, sizeof source->error, format, arguments);
    va_end(arguments);
}

void source_damaged(struct source *source, uint64_t offset, const char *format, ...)
{
    if (source_has_failed(source))
        return;
    char cause[SOURCE_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    source_fail(source, "damaged at offset %" PRIu64 ": %s", offset, cause);
}

void *source_resize(struct source *source, void *block, size_t count, size_t item_bytes)
{
    void *resized = reallocarray(block, count ? count : 1, item_bytes);
    if (!resized)
        source_fail(source, "out of memory");
    return resized;
}

static size_t head_bytes(const struct source *source)
{
    return source->size < SOURCE_PAGE_BYTES ? source->size : SOURCE_PAGE_BYTES;
}

static void check_signature(struct source *source, const uint8_t *head, size_t length)
{
    const char *objection = signature_objection(head, length);
    if (objection)
        source_fail(source, "not a JFR recording (no \"FLR\" at offset 0): %s", objection);
}

/* Narrows the source to the recording, if the file is an archive. */
static void look_inside(struct source *source)
{
    const uint8_t *head = source_at(source, 0);
    if (!signature_matches(head, head_bytes(source)) && archive_matches(head, head_bytes(source))) {
        uint64_t recording_bytes = 0;
        const char *objection = archive_read_header(head, head_bytes(source), &recording_bytes);
        if (objection)
            source_fail(source, "%s", objection);
        else if (recording_bytes > source->size - USTAR_BLOCK_BYTES)
            source_fail(source,
                        "the archive is cut off after %" PRIu64 " of its recording's %" PRIu64
                        " bytes; copy it again, or read what is left through \"tail -c +%d\"",
                        source->size - USTAR_BLOCK_BYTES, recording_bytes, USTAR_BLOCK_BYTES + 1);
        source->start = USTAR_BLOCK_BYTES;
        source->size = recording_bytes;
        source->modified = (struct timespec){0};
        source->page_ends[0] = 0;
    }
    check_signature(source, source_at(source, 0), head_bytes(source));
}

/* Chunks point forward and back, so what comes through a pipe is first copied to a nameless file. */
static void spool(struct source *source)
{
    const char *folder = getenv("TMPDIR");
    folder = folder && folder[0] ? folder : "/tmp";
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/lucidgc-XXXXXX", folder);
    FILE *stream = fdopen(source->descriptor, "r");
    if (!stream) {
        source_fail(source, "%s", strerror(errno));
        return;
    }
    source->descriptor = mkostemp(path, O_CLOEXEC);
    bool is_copying = source->descriptor >= 0 && unlink(path) == 0;
    uint8_t *buffer = source->pages[0];
    while (is_copying && !source_has_failed(source) && !feof(stream)) {
        size_t length = fread(buffer, 1, SOURCE_PAGE_BYTES, stream);
        if (ferror(stream))
            source_fail(source, "cannot read at offset %" PRIu64 ": %s", source->size, strerror(errno));
        if (source->size == 0 && !archive_matches(buffer, length))
            check_signature(source, buffer, length);
        for (size_t done = 0; is_copying && done < length;) {
            ssize_t written = write(source->descriptor, buffer + done, length - done);
            is_copying = written > 0;
            done += (size_t)written;
        }
        source->size += length;
    }
    if (!is_copying)
        source_fail(source, "cannot copy it to %s: %s; set TMPDIR, or give a file", folder, strerror(errno));
    fclose(stream);
}

void source_open(struct source *source, const char *path)
{
    source->descriptor = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                                : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    struct stat status;
    if (source->descriptor < 0 || fstat(source->descriptor, &status) != 0) {
        source_fail(source, "cannot open it: %s", strerror(errno));
    } else if (S_ISDIR(status.st_mode)) {
        source_fail(source, "it is a directory; name a recording in it, or join them with cat");
    } else if (S_ISREG(status.st_mode)) {
        source->size = (uint64_t)status.st_size;
        source->modified = status.st_mtim;
    } else {
        spool(source);
    }
    if (!source_has_failed(source))
        look_inside(source);
}

void source_close(struct source *source)
{
    if (source->descriptor >= 0)
        close(source->descriptor);
}

bool source_has_changed(const struct source *source)
{
    struct stat status;
    return source->modified.tv_sec && fstat(source->descriptor, &status) == 0 &&
           ((uint64_t)status.st_size != source->size || status.st_mtim.tv_sec != source->modified.tv_sec ||
            status.st_mtim.tv_nsec != source->modified.tv_nsec);
}

void source_load(struct source *source, uint64_t page)
{
    uint8_t *bytes = source->pages[page % SOURCE_PAGE_COUNT];
    uint64_t start = page * SOURCE_PAGE_BYTES;
    size_t length = 0;
    while (length < SOURCE_PAGE_BYTES && start + length < source->size && !source_has_failed(source)) {
        ssize_t count = pread(source->descriptor, bytes + length, SOURCE_PAGE_BYTES - length,
                              (off_t)(source->start + start + length));
        if (count > 0)
            length += (size_t)count;
        else
            source_fail(source, "cannot read at offset %" PRIu64 ": %s", start + length,
                        count < 0 ? strerror(errno) : "the file has become shorter; try again");
    }
    memset(bytes + length, 0, SOURCE_PAGE_BYTES - length);
    source->page_ends[page % SOURCE_PAGE_COUNT] = start + SOURCE_PAGE_BYTES;
}

void source_copy(struct source *source, uint64_t offset, void *out, size_t length)
{
    while (length > 0) {
        size_t part = SOURCE_PAGE_BYTES - offset % SOURCE_PAGE_BYTES;
        part = part < length ? part : length;
        out = mempcpy(out, source_at(source, offset), part);
        offset += part;
        length -= part;
    }
}
