/* What the reader's loop and its values share. */
#pragma once

#include "formats/reading/chunk.h"
#include "formats/reading/jfr_reader.h"

enum {
    NANOSECONDS_PER_SECOND = 1000 * 1000 * 1000,
};

struct jfr_reader {
    struct choice *choices;
    size_t choice_count;
    struct chunk chunk;
    uint64_t next_record;
    uint64_t skipped_bytes; /* on the way to the values that were asked for */
    bool has_read_a_chunk;
    bool was_overtaken; /* by the file's writer, so the source's error is no fault of the file */
    int64_t origin_epoch_ns;
    char warning[SOURCE_MESSAGE_BYTES];
    struct source source;
};

static inline int64_t clamped_ns(__int128 ns)
{
    return ns > JFR_LONGEST_NS ? JFR_LONGEST_NS : ns < -JFR_LONGEST_NS ? -JFR_LONGEST_NS : (int64_t)ns;
}

static inline int64_t ticks_as_ns(const struct chunk_header *header, __int128 ticks)
{
    if (header->ticks_per_second == NANOSECONDS_PER_SECOND)
        return clamped_ns(ticks);
    return clamped_ns(ticks * NANOSECONDS_PER_SECOND / header->ticks_per_second);
}
