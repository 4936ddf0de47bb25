/* Readers want the file to be exactly its chunks, and each chunk exactly its records. SIGKILL can cut a write
 * short only between two pages. So every change becomes visible through a write inside one page:
 *
 * - The last chunk ends with a *filler*, a record that readers skip. New records are written inside it, and
 *   their first page, which replaces the filler's head, last.
 * - The file grows by *stubs*: empty chunks of one page. A stub is also a series of records, because its
 *   "FL" reads as a filler of 70 bytes, so the chunk before can swallow it by changing its own size.
 *
 * A mapping would save the system calls, but whoever truncated the file would then crash the program. */
#include "formats/jfr_file.h"

#include "formats/jfr_types.h"
#include "formats/jfr_values.h"
#include "os/clock.h"
#include "os/memory.h"

#include <errno.h>

/* Copying one when the file is trimmed takes about a millisecond. */
#define LARGEST_CHUNK_BYTES (2 * MIB)
/* About a hundred cycles. */
#define GROWTH_BYTES (64 * KIB)
/* How far the duration in a killed process's last header may lag behind its events. */
#define HEADER_LAG_NS (250 * NS_PER_MS)

enum {
    HEADER_BYTES = 68,
    STUB_HEAD_BYTES = 'F',
    /* Trimming keeps about half of them. */
    CHUNKS_PER_LIMIT = 8,
    /* A chunk with less room than this is full. */
    LEAST_ROOM_BYTES = 2048,
    COMPRESSED_NUMBERS = 1,
    FINAL_CHUNK = 2,
};

static void put_header(const struct jfr_file *jfr, const struct jfr_chunk *chunk, char *place)
{
    static const char magic_and_version[8] = "FLR\0\0\2\0\1";
    const uint64_t fields[] = {chunk->bytes,
                               chunk->checkpoint,
                               chunk->metadata,
                               jfr->origin_unix_ns + chunk->start_ns,
                               chunk->end_ns - chunk->start_ns,
                               chunk->start_ns,
                               NS_PER_S};
    place = mempcpy(place, magic_and_version, sizeof magic_and_version);
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++, place += sizeof *fields)
        jfr_put_big_endian(place, fields[i]);
    memcpy(place, (char[]){0, 0, 0, COMPRESSED_NUMBERS | (chunk->is_final ? FINAL_CHUNK : 0)}, 4);
}

static int write_header(struct jfr_file *jfr)
{
    char header[HEADER_BYTES];
    put_header(jfr, &jfr->chunk, header);
    return os_file_write(jfr->file, jfr->chunk.start, header, sizeof header);
}

static void add_filler(struct bytes *out, size_t bytes)
{
    size_t start = jfr_begin_record(out, JFR_FILLER);
    if (!out->has_failed)
        jfr_put_record_size(bytes_at(out, start), bytes);
}

/* Up to the head of its filler. */
static void add_stub(struct jfr_file *jfr, size_t bytes)
{
    char head[STUB_HEAD_BYTES] = {[HEADER_BYTES] = STUB_HEAD_BYTES - HEADER_BYTES, JFR_FILLER};
    uint64_t now_ns = jfr->chunk.end_ns;
    put_header(jfr,
               &(struct jfr_chunk){.bytes = bytes,
                                   .metadata = sizeof head,
                                   .checkpoint = sizeof head + jfr_record_size(jfr->stub_records.memory.data),
                                   .start_ns = now_ns,
                                   .end_ns = now_ns},
               head);
    bytes_add(&jfr->scratch, head, sizeof head);
    bytes_add(&jfr->scratch, jfr->stub_records.memory.data, jfr->stub_records.count);
    add_filler(&jfr->scratch, bytes - sizeof head - jfr->stub_records.count);
}

static int write_scratch(struct jfr_file *jfr, uint64_t offset)
{
    if (jfr->scratch.has_failed)
        return ENOMEM;
    size_t first_bytes = min_size(jfr->scratch.count, OS_PAGE_BYTES - offset % OS_PAGE_BYTES);
    int error = first_bytes == jfr->scratch.count
                    ? 0
                    : os_file_write(jfr->file, offset + first_bytes, bytes_at(&jfr->scratch, first_bytes),
                                    jfr->scratch.count - first_bytes);
    return error ?: os_file_write(jfr->file, offset, jfr->scratch.memory.data, first_bytes);
}

static int append_stubs(struct jfr_file *jfr, uint64_t end)
{
    bytes_clear(&jfr->scratch);
    for (uint64_t page = jfr->file->bytes; page < end; page += OS_PAGE_BYTES) {
        add_stub(jfr, OS_PAGE_BYTES);
        bytes_add_zeros(&jfr->scratch, OS_PAGE_BYTES - jfr->scratch.count % OS_PAGE_BYTES);
    }
    if (jfr->scratch.has_failed)
        return ENOMEM;
    int error = os_file_write(jfr->file, jfr->file->bytes, jfr->scratch.memory.data, jfr->scratch.count);
    if (!error || !jfr->successor.bytes)
        return error;
    /* The room that the copy takes is better spent on new events. */
    os_successor_discard(&jfr->successor, true);
    return os_file_write(jfr->file, jfr->file->bytes, jfr->scratch.memory.data, jfr->scratch.count);
}

int jfr_file_open(struct jfr_file *jfr, const char *label)
{
    jfr_write_metadata(&jfr->metadata, label, true);
    jfr_write_metadata(&jfr->stub_records, label, false);
    /* The JDK understands a chunk without a checkpoint only at the start of the file. */
    size_t start = jfr_begin_record(&jfr->stub_records, JFR_CHECKPOINT);
    JFR_ADD(&jfr->stub_records, 0, 0, 0, 0, 0);
    jfr_end_record(&jfr->stub_records, start);
    jfr->needs_chunk = true;
    return jfr->metadata.has_failed || jfr->stub_records.has_failed ? ENOMEM
                                                                    : append_stubs(jfr, OS_PAGE_BYTES);
}

static size_t chunk_limit_bytes(const struct jfr_file *jfr)
{
    return round_down(min_size(jfr->limit_bytes / CHUNKS_PER_LIMIT, LARGEST_CHUNK_BYTES), OS_PAGE_BYTES);
}

/* An upper bound, with the filler that follows it and the stub that finishing needs. */
static size_t room_for(const struct jfr_file *jfr, const struct jfr_batch *batch)
{
    enum {
        CHECKPOINT_HEAD_BYTES = 64
    };
    return CHECKPOINT_HEAD_BYTES + batch->pools->count + batch->events->count + STUB_HEAD_BYTES +
           jfr->stub_records.count + 2 * (size_t)JFR_RECORD_HEAD_BYTES;
}

/* For these three the scratch is to be written at `offset` in the chunk. */

static void add_checkpoint(struct jfr_file *jfr, const struct jfr_batch *batch, struct jfr_chunk *chunk,
                           uint64_t offset)
{
    struct bytes *out = &jfr->scratch;
    size_t start = jfr_begin_record(out, JFR_CHECKPOINT);
    uint64_t delta = chunk->checkpoint ? chunk->checkpoint - (offset + start) : 0;
    JFR_ADD(out, batch->end_ns, 0, delta, 0, batch->pool_count);
    bytes_add(out, batch->pools->memory.data, batch->pools->count);
    jfr_end_record(out, start);
    chunk->checkpoint = offset + start;
}

/* Returns where the filler is. Its head must lie in one page; if it would not, the type of the record at
 * `padded` in the scratch takes more bytes. */
static uint64_t end_with_filler(struct jfr_file *jfr, const struct jfr_chunk *chunk, uint64_t offset,
                                size_t padded)
{
    static const char padding[JFR_RECORD_HEAD_BYTES - 1] = "\x80\x80\x80";
    struct bytes *out = &jfr->scratch;
    if ((offset + out->count) % OS_PAGE_BYTES > OS_PAGE_BYTES - JFR_RECORD_HEAD_BYTES &&
        bytes_reserve(out, sizeof padding) && !out->has_failed) {
        char *record = bytes_at(out, padded);
        char *body = record + JFR_RECORD_HEAD_BYTES;
        memmove(body + sizeof padding, body, out->count - padded - JFR_RECORD_HEAD_BYTES);
        memcpy(body, padding, sizeof padding);
        body[-1] |= padding[0];
        jfr_put_record_size(record, jfr_record_size(record) + sizeof padding);
        out->count += sizeof padding;
    }
    uint64_t tail = offset + out->count;
    add_filler(out, chunk->bytes - tail);
    return tail;
}

static uint64_t add_events(struct jfr_file *jfr, const struct jfr_batch *batch, const struct jfr_chunk *chunk,
                           uint64_t offset)
{
    size_t start = jfr->scratch.count;
    bytes_add(&jfr->scratch, batch->events->memory.data, batch->events->count);
    return end_with_filler(jfr, chunk, offset, start);
}

/* If the oldest chunks cannot be dropped alone, all are. */
static int drop_old_chunks(struct jfr_file *jfr)
{
    int error = jfr->successor.from && jfr->successor.from < jfr->file->bytes
                    ? os_successor_take_over(&jfr->successor, jfr->file)
                    : EFBIG;
    jfr->chunk.start -= jfr->successor.from;
    jfr->successor.from = 0;
    if (!error)
        return 0;
    os_file_warn(jfr->file, strerrordesc_np(error),
                 "it cannot be replaced by its newer half, so at its size limit it starts afresh");
    jfr->tail = 0;
    return os_file_truncate(jfr->file, 0) ?: append_stubs(jfr, OS_PAGE_BYTES);
}

/* Between two chunks. The successor gets each as it ends, so that no cycle waits for a long copy. */
static int keep_within_limit(struct jfr_file *jfr, size_t wanted_bytes)
{
    if (!jfr->successor.from && jfr->file->bytes + chunk_limit_bytes(jfr) > jfr->limit_bytes / 2)
        jfr->successor.from = jfr->chunk.start;
    if (jfr->file->bytes + max_size(wanted_bytes, 2 * chunk_limit_bytes(jfr)) > jfr->limit_bytes)
        return drop_old_chunks(jfr);
    if (jfr->successor.from)
        os_successor_catch_up(&jfr->successor, jfr->file);
    return 0;
}

static int begin_chunk(struct jfr_file *jfr, const struct jfr_batch *batch)
{
    struct jfr_chunk chunk = {
        .bytes = round_up(HEADER_BYTES + jfr->metadata.count + room_for(jfr, batch), OS_PAGE_BYTES),
        .metadata = HEADER_BYTES,
        .start_ns = batch->start_ns,
        .end_ns = batch->end_ns};
    int error = chunk.bytes > jfr->limit_bytes / 2 ? EFBIG
                : jfr->tail                        ? keep_within_limit(jfr, chunk.bytes)
                                                   : 0;
    chunk.start = jfr->tail ? jfr->file->bytes : 0;
    error = error ?: append_stubs(jfr, chunk.start + chunk.bytes);
    if (error)
        return error;
    bytes_clear(&jfr->scratch);
    add_stub(jfr, chunk.bytes);
    error = write_scratch(jfr, chunk.start);

    bytes_clear(&jfr->scratch);
    bytes_add_zeros(&jfr->scratch, HEADER_BYTES);
    bytes_add(&jfr->scratch, jfr->metadata.memory.data, jfr->metadata.count);
    if (batch->pool_count)
        add_checkpoint(jfr, batch, &chunk, 0);
    uint64_t tail = add_events(jfr, batch, &chunk, 0);
    if (!jfr->scratch.has_failed)
        put_header(jfr, &chunk, bytes_at(&jfr->scratch, 0));
    error = error ?: write_scratch(jfr, chunk.start);
    if (error) {
        os_file_truncate(jfr->file, max_size(chunk.start, jfr->tail ? 0 : chunk.bytes));
        return error;
    }
    jfr->chunk = chunk;
    jfr->tail = tail;
    jfr->needs_chunk = false;
    return 0;
}

static int grow_chunk(struct jfr_file *jfr, size_t least_bytes)
{
    struct jfr_chunk *chunk = &jfr->chunk;
    size_t bytes = max_size(min_size(chunk->bytes + GROWTH_BYTES, chunk_limit_bytes(jfr)), least_bytes);
    if (chunk->start + bytes > jfr->limit_bytes) {
        jfr->needs_chunk = true;
        return EFBIG;
    }
    int error = append_stubs(jfr, chunk->start + bytes);
    if (error)
        return error;
    chunk->bytes = bytes;
    bytes_clear(&jfr->scratch);
    add_filler(&jfr->scratch, bytes - jfr->tail);
    return write_header(jfr) ?: write_scratch(jfr, chunk->start + jfr->tail);
}

static int replace_filler(struct jfr_file *jfr, uint64_t new_tail)
{
    int error = write_scratch(jfr, jfr->chunk.start + jfr->tail);
    if (!error) {
        jfr->tail = new_tail;
        return 0;
    }
    /* A file size limit can cut a write short anywhere. */
    bytes_clear(&jfr->scratch);
    add_filler(&jfr->scratch, jfr->chunk.bytes - jfr->tail);
    write_scratch(jfr, jfr->chunk.start + jfr->tail);
    return error;
}

/* Readers find it only through the header, so that comes before any event that needs it. */
static int write_checkpoint(struct jfr_file *jfr, const struct jfr_batch *batch)
{
    struct jfr_chunk chunk = jfr->chunk;
    chunk.end_ns = batch->end_ns;
    bytes_clear(&jfr->scratch);
    add_checkpoint(jfr, batch, &chunk, jfr->tail);
    int error = replace_filler(jfr, end_with_filler(jfr, &chunk, jfr->tail, 0));
    if (error)
        return error;
    jfr->chunk = chunk;
    return write_header(jfr);
}

static int extend_chunk(struct jfr_file *jfr, const struct jfr_batch *batch)
{
    struct jfr_chunk *chunk = &jfr->chunk;
    size_t least_bytes = round_up(jfr->tail + room_for(jfr, batch), OS_PAGE_BYTES);
    int error = least_bytes > chunk->bytes ? grow_chunk(jfr, least_bytes) : 0;
    if (!error && batch->pool_count)
        error = write_checkpoint(jfr, batch);
    bytes_clear(&jfr->scratch);
    error = error ?: replace_filler(jfr, add_events(jfr, batch, chunk, jfr->tail));
    if (error)
        return error;
    jfr->needs_chunk =
        chunk->bytes >= chunk_limit_bytes(jfr) && jfr->tail + LEAST_ROOM_BYTES > chunk_limit_bytes(jfr);
    if (!jfr->needs_chunk && batch->end_ns - chunk->end_ns < HEADER_LAG_NS)
        return 0;
    chunk->end_ns = batch->end_ns;
    return write_header(jfr);
}

int jfr_file_add(struct jfr_file *jfr, const struct jfr_batch *batch)
{
    if (batch->events->has_failed || batch->pools->has_failed)
        return ENOMEM;
    return jfr->needs_chunk ? begin_chunk(jfr, batch) : extend_chunk(jfr, batch);
}

int jfr_file_finish(struct jfr_file *jfr, uint64_t now_ns)
{
    struct jfr_chunk *chunk = &jfr->chunk;
    if (!jfr->tail)
        return 0;
    chunk->end_ns = now_ns;
    chunk->is_final = true;
    bytes_clear(&jfr->scratch);
    add_stub(jfr, chunk->bytes - jfr->tail);
    int error = write_scratch(jfr, chunk->start + jfr->tail);
    chunk->bytes = jfr->tail;
    return error ?: write_header(jfr) ?: os_file_truncate(jfr->file, chunk->start + chunk->bytes);
}

void jfr_file_release(struct jfr_file *jfr, bool is_own)
{
    os_successor_discard(&jfr->successor, is_own);
    bytes_free(&jfr->metadata);
    bytes_free(&jfr->stub_records);
    bytes_free(&jfr->scratch);
}
