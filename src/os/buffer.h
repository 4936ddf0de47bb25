/* A growable array in memory of its own: never scanned, and usable while malloc's lock is held. */
#pragma once

#include "os/compiler.h"

#include <stdbool.h>

/* All zero is empty. Growing may move the data; bytes never written before are zero. */
struct buffer {
    void *data;
    size_t capacity_bytes;
};

bool buffer_grow(struct buffer *buffer, size_t bytes);

static inline bool buffer_reserve(struct buffer *buffer, size_t bytes)
{
    return LIKELY(bytes <= buffer->capacity_bytes) || buffer_grow(buffer, bytes);
}

/* Gives memory back when far less than the capacity is in use. */
void buffer_trim(struct buffer *buffer, size_t used_bytes);

void buffer_free(struct buffer *buffer);
