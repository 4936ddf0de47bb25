#include "formats/reading/reader_state.h"
#include "formats/reading/signature.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* The date and the ticks are read at slightly different moments, and the date may be adjusted. */
    ORIGIN_SLACK_NS = NANOSECONDS_PER_SECOND,
    /* Twice what NTP may slew. */
    DRIFT_DIVISOR = 1000,
    /* A chunk's duration may come from the date as well. */
    OVERLAP_SLACK_NS = NANOSECONDS_PER_SECOND / 100,
};

struct choice {
    const char *name;
    int tag;
};

struct jfr_reader *jfr_reader_open(const char *path)
{
    struct jfr_reader *reader = calloc(1, sizeof *reader);
    if (reader)
        source_open(&reader->source, path);
    return reader;
}

void jfr_reader_close(struct jfr_reader *reader)
{
    chunk_free(&reader->chunk);
    source_close(&reader->source);
    free(reader->choices);
    free(reader);
}

void jfr_reader_choose(struct jfr_reader *reader, const char *name, int tag)
{
    struct choice *choices =
        source_resize(&reader->source, reader->choices, reader->choice_count + 1, sizeof *choices);
    if (choices) {
        choices[reader->choice_count++] = (struct choice){name, tag};
        reader->choices = choices;
    }
}

const char *jfr_reader_error(const struct jfr_reader *reader)
{
    return source_has_failed(&reader->source) && !reader->was_overtaken ? reader->source.error : NULL;
}

const char *jfr_reader_warning(const struct jfr_reader *reader)
{
    return reader->warning[0] ? reader->warning : NULL;
}

static void tag_chosen_types(struct jfr_reader *reader)
{
    const struct metadata *metadata = &reader->chunk.metadata;
    for (struct declared_type *type = metadata->types; type < metadata->types + metadata->type_count; type++)
        for (size_t index = 0; index < reader->choice_count; index++)
            if (strcmp(type->name, reader->choices[index].name) == 0)
                type->tag = reader->choices[index].tag;
}

static bool continues_run(const struct chunk_header *earlier, const struct chunk_header *later)
{
    bool is_later = later->start_ticks > earlier->start_ticks ||
                    (later->start_ticks == earlier->start_ticks && earlier->duration_ns == 0);
    if (later->ticks_per_second != earlier->ticks_per_second || !is_later)
        return false;
    int64_t by_ticks_ns = ticks_as_ns(later, (__int128)later->start_ticks - earlier->start_ticks);
    int64_t by_date_ns = clamped_ns((__int128)later->start_epoch_ns - earlier->start_epoch_ns);
    int64_t drift_ns = by_ticks_ns / DRIFT_DIVISOR;
    return llabs(by_date_ns - by_ticks_ns) <= ORIGIN_SLACK_NS + drift_ns &&
           by_ticks_ns + OVERLAP_SLACK_NS + drift_ns >= earlier->duration_ns;
}

static void warn(struct jfr_reader *reader, const char *what, uint64_t offset, const char *consequence)
{
    snprintf(reader->warning, sizeof reader->warning, "%s at offset %" PRIu64 "%s", what, offset,
             consequence);
}

/* What a file system leaves of data that had not reached the disk. */
static bool only_zeros_follow(struct source *source, uint64_t offset)
{
    while (offset < source->size && *source_at(source, offset) == 0)
        offset++;
    return offset == source->size;
}

static bool has_header_at(struct jfr_reader *reader, uint64_t offset)
{
    struct source *source = &reader->source;
    uint8_t head[SIGNATURE_BYTES];
    uint64_t left = source->size - offset;
    size_t length = left < sizeof head ? left : sizeof head;
    source_copy(source, offset, head, length);
    if (signature_matches(head, length)) {
        if (left > 0 && left < CHUNK_HEADER_BYTES)
            warn(reader, "cut off", source->size, ", in a chunk's header");
        return left >= CHUNK_HEADER_BYTES;
    }
    if (only_zeros_follow(source, offset))
        warn(reader, "cut off", offset, ", where only zeros follow");
    else
        source_damaged(source, offset, "a chunk should begin here with \"FLR\"");
    return false;
}

static void warn_of_condition(struct jfr_reader *reader)
{
    const struct chunk *chunk = &reader->chunk;
    if (chunk->condition == CHUNK_CUT_OFF)
        warn(reader, "cut off", reader->source.size,
             chunk->is_readable ? ", inside a chunk" : ", before a chunk's metadata");
    else if (chunk->condition == CHUNK_UNFINISHED)
        warn(reader, "unfinished chunk", chunk->header.offset, ", whose writer is at work or was killed");
}

/* A header that was read before its chunk grew disagrees with records that were read after. */
static void conclude(struct jfr_reader *reader)
{
    struct source *source = &reader->source;
    if (!reader->has_read_a_chunk) {
        source_fail(source, "%s; nothing in it is whole", reader->warning);
    } else if ((source_has_failed(source) || reader->warning[0]) && source_has_changed(source)) {
        reader->was_overtaken = true;
        warn(reader, "still being written, so reading stopped", reader->next_record, "");
    }
    reader->next_record = reader->chunk.records_end;
}

bool jfr_next_chunk(struct jfr_reader *reader, struct jfr_chunk *chunk)
{
    struct source *source = &reader->source;
    bool starts_run = !reader->has_read_a_chunk;
    while (!source_has_failed(source) && has_header_at(reader, reader->chunk.end)) {
        struct chunk_header header = chunk_read_header(source, reader->chunk.end);
        if (source_has_failed(source))
            break;
        starts_run = starts_run || !continues_run(&reader->chunk.header, &header);
        chunk_load(&reader->chunk, source, header, !starts_run);
        warn_of_condition(reader);
        if (!reader->chunk.is_readable || source_has_failed(source))
            continue;
        tag_chosen_types(reader);
        reader->has_read_a_chunk = true;
        reader->next_record = header.offset + CHUNK_HEADER_BYTES;
        int64_t start_ns = ticks_as_ns(&header, header.start_ticks);
        int64_t duration_ns = reader->chunk.condition == CHUNK_CUT_OFF ? 0 : header.duration_ns;
        if (starts_run)
            reader->origin_epoch_ns = header.start_epoch_ns - start_ns;
        *chunk =
            (struct jfr_chunk){starts_run, reader->chunk.condition != CHUNK_WHOLE, reader->origin_epoch_ns,
                               start_ns, clamped_ns((__int128)start_ns + duration_ns)};
        return true;
    }
    conclude(reader);
    return false;
}

static bool has_ticks_in(const struct declared_type *type, size_t index, const char *name)
{
    if (index >= type->field_count)
        return false;
    const struct declared_field *field = &type->fields[index];
    return field->type->kind == KIND_LONG && !field->is_array && strcmp(field->name, name) == 0;
}

/* Both are ticks whatever their annotations say. Converting the end, not the length, keeps spans nested. */
static void read_times(const struct chunk *chunk, const struct declared_type *type, struct cursor payload,
                       struct jfr_event *event)
{
    if (!has_ticks_in(type, 0, "startTime"))
        source_damaged(payload.source, payload.offset, "an event's type does not begin with startTime");
    int64_t start = (int64_t)cursor_number(&payload);
    int64_t duration = has_ticks_in(type, 1, "duration") ? (int64_t)cursor_number(&payload) : 0;
    event->start_ns = ticks_as_ns(&chunk->header, start);
    event->end_ns = duration > 0 ? ticks_as_ns(&chunk->header, (__int128)start + duration) : event->start_ns;
}

bool jfr_next_event(struct jfr_reader *reader, struct jfr_event *event)
{
    struct chunk *chunk = &reader->chunk;
    struct record record;
    while (reader->next_record < chunk->records_end &&
           chunk_record(&reader->source, reader->next_record, chunk->records_end, &record)) {
        if (record.type == RECORD_CHECKPOINT)
            chunk_meet_checkpoint(chunk, reader->next_record, record.payload);
        reader->next_record = record.payload.limit;
        const struct declared_type *type = metadata_type(&chunk->metadata, record.type);
        if (record.type <= RECORD_CHECKPOINT || !type || !type->tag)
            continue;
        event->tag = type->tag;
        event->fields = (struct jfr_value){.reader = reader, .type = type, .offset = record.payload.offset};
        read_times(chunk, type, record.payload, event);
        metadata_skip_value(type, &record.payload);
        return !source_has_failed(&reader->source);
    }
    return false;
}
