/* Where the declared fields of an object are. */
#pragma once

#include "trace/precise/tracer.h"
#include "trace/precise/types.h"

/* Long arrays are scanned in slices, so that threads can share them and the stack stays short. */
#define SMALLEST_SLICE_BYTES KIB

static inline size_t array_slice_bytes(size_t object_bytes)
{
    return max_size(round_up(object_bytes / ENTRY_RESCAN + 1, WORD_BYTES), SMALLEST_SLICE_BYTES);
}

/* Takes `count` fields that lie `stride_bytes` apart. */
typedef void (*field_taker)(void *context, char *field, size_t count, size_t stride_bytes);

/* The fields from offset `from` up to `to`, and the whole elements that overlap those. */
ALWAYS_INLINE void fields_between(char *object, const lgc_type_info *info, size_t from, size_t to,
                                  field_taker take, void *context)
{
    for (size_t i = 0; from < info->bytes && i < info->field_count && info->fields[i].offset < to; i++)
        if (info->fields[i].offset >= from)
            take(context, object + info->fields[i].offset, 1, 0);
    if (!info->element_field_count || to <= info->bytes)
        return;
    size_t stride_bytes = info->element_bytes;
    size_t first = excess(from, info->bytes);
    size_t end = min_size(to + stride_bytes - 1, object_bytes(object)) - info->bytes;
    /* A division is as slow as several fields. */
    first = stride_bytes == WORD_BYTES ? first / WORD_BYTES : first / stride_bytes;
    end = stride_bytes == WORD_BYTES ? end / WORD_BYTES : end / stride_bytes;
    for (size_t i = 0; i < info->element_field_count; i++)
        take(context, object + info->bytes + first * stride_bytes + info->element_fields[i].offset,
             excess(end, first), stride_bytes);
}
