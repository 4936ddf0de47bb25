/* A file read at any offset through a small cache, and the first thing that was wrong with it.
 * It is not mapped: its writer may shorten it meanwhile, and its pages would count as resident. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

enum {
    SOURCE_PAGE_BYTES = 32 * 1024,
    /* 8 MB, which holds the constants of an ordinary chunk while its events go by. */
    SOURCE_PAGE_COUNT = 256,
    SOURCE_MESSAGE_BYTES = 400,
};

struct source {
    int descriptor;
    uint64_t start; /* of the recording in the file; all other offsets count from there */
    uint64_t size;
    struct timespec modified;              /* zero for the copy of a pipe, and for an archive */
    char error[SOURCE_MESSAGE_BYTES];      /* empty while all is well */
    uint64_t page_ends[SOURCE_PAGE_COUNT]; /* the offset after the page in each slot; 0 for none */
    uint8_t pages[SOURCE_PAGE_COUNT][SOURCE_PAGE_BYTES];
};

/* `source` is zeroed. "-" is standard input. Refuses what does not begin like a recording or an incident
 * archive. */
void source_open(struct source *source, const char *path);
void source_close(struct source *source);
/* Whether somebody has written to the file since it was opened. */
bool source_has_changed(const struct source *source);

/* Only the first failure is kept, since the later ones follow from it. */
void source_fail(struct source *source, const char *format, ...) __attribute__((format(printf, 2, 3)));
void source_damaged(struct source *source, uint64_t offset, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

static inline bool source_has_failed(const struct source *source)
{
    return source->error[0] != '\0';
}

/* As reallocarray, and fails the source when it returns NULL. */
void *source_resize(struct source *source, void *block, size_t count, size_t item_bytes);

void source_load(struct source *source, uint64_t page);

/* The bytes from `offset` to the end of its page, valid until the next call. Zeros where reading fails. */
static inline const uint8_t *source_at(struct source *source, uint64_t offset)
{
    uint64_t page = offset / SOURCE_PAGE_BYTES;
    if (source->page_ends[page % SOURCE_PAGE_COUNT] != (page + 1) * SOURCE_PAGE_BYTES)
        source_load(source, page);
    return &source->pages[page % SOURCE_PAGE_COUNT][offset % SOURCE_PAGE_BYTES];
}

void source_copy(struct source *source, uint64_t offset, void *out, size_t length);
