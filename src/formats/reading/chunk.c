#include "formats/reading/chunk.h"

#include "formats/reading/signature.h"

#include <inttypes.h>

enum {
    STATE_FINISHED = 0,
    STATE_HEADER_CHANGING = 255,
    /* A killed writer leaves one, and each costs a sort of the constants. */
    MOST_UNLINKED_CHECKPOINTS = 16,
};

/* No file is this long, so such a chunk is damaged and not cut off. */
static const uint64_t absurd_chunk_bytes = (uint64_t)1 << 44;
/* The year 2116, which leaves room to add times to a date. */
static const int64_t latest_epoch_ns = INT64_MAX / 2;

static bool is_known_version(uint64_t major)
{
    return major == 1 || major == 2;
}

struct chunk_header chunk_read_header(struct source *source, uint64_t offset)
{
    struct cursor cursor = {source, offset + SIGNATURE_BYTES, offset + CHUNK_HEADER_BYTES};
    uint64_t major = cursor_big_endian(&cursor, 2);
    uint64_t minor = cursor_big_endian(&cursor, 2);
    struct chunk_header header = {.offset = offset};
    header.size = cursor_big_endian(&cursor, 8);
    header.checkpoint = cursor_big_endian(&cursor, 8);
    header.metadata = cursor_big_endian(&cursor, 8);
    header.start_epoch_ns = (int64_t)cursor_big_endian(&cursor, 8);
    header.duration_ns = (int64_t)cursor_big_endian(&cursor, 8);
    header.start_ticks = (int64_t)cursor_big_endian(&cursor, 8);
    header.ticks_per_second = (int64_t)cursor_big_endian(&cursor, 8);
    header.state = cursor_byte(&cursor);

    if (header.state == STATE_HEADER_CHANGING || (header.state != STATE_FINISHED && header.size == 0)) {
        header.size = CHUNK_HEADER_BYTES;
        header.duration_ns = 0;
    }
    if (!is_known_version(major))
        source_fail(source,
                    "the chunk at offset %" PRIu64 " has version %" PRIu64 ".%" PRIu64
                    " of the format, and only 1 and 2 can be read",
                    offset, major, minor);
    if (header.size < CHUNK_HEADER_BYTES || header.size >= absurd_chunk_bytes)
        source_damaged(source, offset, "a chunk claims a size of %" PRIu64 " bytes", header.size);
    if (header.start_epoch_ns < 0 || header.start_epoch_ns > latest_epoch_ns || header.duration_ns < 0)
        source_damaged(source, offset, "a chunk has an impossible date or duration");
    if (header.ticks_per_second <= 0) {
        source_damaged(source, offset, "a chunk's clock has %" PRId64 " ticks per second",
                       header.ticks_per_second);
        header.ticks_per_second = 1;
    }
    return header;
}

enum record_fit {
    RECORD_FITS,
    RECORD_TOO_SHORT,
    RECORD_TOO_LONG,
};

static enum record_fit try_record(struct source *source, uint64_t offset, uint64_t limit,
                                  struct record *record)
{
    record->payload = (struct cursor){source, offset, limit};
    uint64_t size = 0;
    if (!cursor_try_number(&record->payload, &size) || size > limit - offset)
        return RECORD_TOO_LONG;
    record->payload.limit = offset + size;
    return cursor_try_number(&record->payload, &record->type) ? RECORD_FITS : RECORD_TOO_SHORT;
}

bool chunk_record(struct source *source, uint64_t offset, uint64_t limit, struct record *record)
{
    enum record_fit fit = try_record(source, offset, limit, record);
    if (fit != RECORD_FITS)
        source_damaged(source, offset, "a record's size %s",
                       fit == RECORD_TOO_LONG ? "runs past the end of its chunk"
                                              : "is too small for a record");
    return !source_has_failed(source);
}

/* `position` counts from the chunk's start. */
static bool linked_record(const struct chunk *chunk, struct source *source, uint64_t position, uint64_t type,
                          struct record *record)
{
    const struct chunk_header *header = &chunk->header;
    const char *name = type == RECORD_METADATA ? "metadata" : "checkpoint";
    if (position < CHUNK_HEADER_BYTES || position >= header->size) {
        source_damaged(source, header->offset, "a chunk's %s lies outside it", name);
        return false;
    }
    if (chunk_record(source, header->offset + position, chunk->end, record) && record->type != type)
        source_damaged(source, header->offset + position, "the %s that should be here is not", name);
    return !source_has_failed(source);
}

static void load_by_links(struct chunk *chunk, struct source *source)
{
    struct record record;
    if (!linked_record(chunk, source, chunk->header.metadata, RECORD_METADATA, &record))
        return;
    metadata_read(&chunk->metadata, record.payload);
    constants_reset(&chunk->constants, &chunk->metadata, source);
    uint64_t position = chunk->header.checkpoint;
    uint64_t successor = chunk->end;
    while (position && linked_record(chunk, source, position, RECORD_CHECKPOINT, &record)) {
        uint64_t offset = chunk->header.offset + position;
        if (record.payload.limit > successor)
            source_damaged(source, offset, "two checkpoints overlap");
        int64_t delta = constants_add(&chunk->constants, record.payload);
        if (delta > 0 || -(uint64_t)delta > position - CHUNK_HEADER_BYTES)
            source_damaged(source, offset, "a checkpoint's link of %" PRId64 " does not lead back to another",
                           delta);
        position = delta ? position + (uint64_t)delta : 0;
        successor = offset;
    }
    chunk->is_readable = true;
}

static bool starts_chunk(struct source *source, uint64_t offset)
{
    uint8_t head[SIGNATURE_BYTES + 2];
    if (source->size - offset < sizeof head)
        return false;
    source_copy(source, offset, head, sizeof head);
    return signature_matches(head, sizeof head) &&
           is_known_version((uint64_t)head[SIGNATURE_BYTES] << 8 | head[SIGNATURE_BYTES + 1]);
}

/* A writer at work has records beyond the size in its header. Returns the offset of the newest metadata. */
static uint64_t find_whole_records(struct chunk *chunk, struct source *source)
{
    uint64_t declared_end = chunk->header.offset + chunk->header.size;
    uint64_t offset = chunk->header.offset + CHUNK_HEADER_BYTES;
    uint64_t metadata = 0;
    chunk->end = source->size;
    for (struct record record; offset < source->size && !source_has_failed(source);
         offset = record.payload.limit) {
        if (offset >= declared_end && starts_chunk(source, offset)) {
            chunk->end = offset;
            break;
        }
        enum record_fit fit = try_record(source, offset, source->size, &record);
        if (fit != RECORD_FITS) {
            bool is_at_the_cut = fit == RECORD_TOO_LONG && declared_end > source->size;
            if (offset < declared_end && !is_at_the_cut)
                chunk_record(source, offset, source->size, &record);
            break;
        }
        if (record.type == RECORD_METADATA)
            metadata = offset;
    }
    chunk->records_end = offset;
    return metadata;
}

/* The links start from the chunk's end, which is missing. */
static void load_by_scanning(struct chunk *chunk, struct source *source, bool may_borrow)
{
    struct record record;
    uint64_t metadata = find_whole_records(chunk, source);
    if (metadata && chunk_record(source, metadata, chunk->records_end, &record))
        metadata_read(&chunk->metadata, record.payload);
    else if (!may_borrow || chunk->metadata.type_count == 0)
        return;
    constants_reset(&chunk->constants, &chunk->metadata, source);
    for (uint64_t offset = chunk->header.offset + CHUNK_HEADER_BYTES;
         offset < chunk->records_end && chunk_record(source, offset, chunk->records_end, &record);
         offset = record.payload.limit)
        if (record.type == RECORD_CHECKPOINT)
            constants_add(&chunk->constants, record.payload);
    chunk->is_readable = true;
}

void chunk_load(struct chunk *chunk, struct source *source, struct chunk_header header, bool may_borrow)
{
    chunk->header = header;
    chunk->is_readable = false;
    chunk->unlinked_count = 0;
    chunk->condition = header.size > source->size - header.offset ? CHUNK_CUT_OFF
                       : header.state != STATE_FINISHED           ? CHUNK_UNFINISHED
                                                                  : CHUNK_WHOLE;
    if (chunk->condition == CHUNK_WHOLE) {
        chunk->records_end = chunk->end = header.offset + header.size;
        load_by_links(chunk, source);
    } else {
        load_by_scanning(chunk, source, may_borrow);
    }
}

void chunk_meet_checkpoint(struct chunk *chunk, uint64_t offset, struct cursor payload)
{
    if (chunk->condition == CHUNK_WHOLE && offset - chunk->header.offset > chunk->header.checkpoint &&
        chunk->unlinked_count < MOST_UNLINKED_CHECKPOINTS) {
        chunk->unlinked_count++;
        constants_add(&chunk->constants, payload);
    }
}

void chunk_free(struct chunk *chunk)
{
    constants_free(&chunk->constants);
    metadata_free(&chunk->metadata);
}
