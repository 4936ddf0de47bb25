/* Reads JFR files of any size in bounded memory, by the types that they declare.
 *
 *     struct jfr_reader *reader = jfr_reader_open(path);
 *     jfr_reader_choose(reader, "jdk.GCHeapSummary", HEAP_SUMMARY);
 *     while (jfr_next_chunk(reader, &chunk))
 *         while (jfr_next_event(reader, &event))
 *             use(jfr_integer(jfr_field(jfr_field(event.fields, "heapSpace"), "committedSize")));
 *     if (jfr_reader_error(reader)) ...
 *
 * After an error, values read as null and both loops end.
 * Times are nanoseconds since the recorded process's clock read zero. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A number that is null, missing, of another type or marked as not available. */
#define JFR_ABSENT INT64_MIN
/* Times are clamped to 73 years either way, so that sums of a few cannot overflow. */
#define JFR_LONGEST_NS (INT64_MAX / 4)

/* A place in the file, valid until the next chunk. Its members are the reader's. */
struct jfr_value {
    struct jfr_reader *reader;
    const struct declared_type *type;   /* NULL for null */
    const struct declared_field *field; /* where it was found, which gives its unit */
    uint64_t offset;
    uint64_t item_count; /* that remain, of an array */
    bool is_array;
};

struct jfr_chunk {
    bool starts_run;         /* its clock is not that of the chunk before: another process wrote it */
    bool is_cut_off;         /* or left unfinished by its writer */
    int64_t origin_epoch_ns; /* the date of time zero, by the first chunk of the run */
    int64_t start_ns;
    int64_t end_ns; /* equals the start if the chunk is cut off */
};

struct jfr_event {
    int tag;
    int64_t start_ns;
    int64_t end_ns; /* not before the start */
    struct jfr_value fields;
};

/* NULL only if memory has run out. "-" is standard input. */
struct jfr_reader *jfr_reader_open(const char *path);
void jfr_reader_close(struct jfr_reader *reader);

/* Asks for the events of a type, from the next chunk on. `name` outlives the reader, and `tag` is not 0. */
void jfr_reader_choose(struct jfr_reader *reader, const char *name, int tag);

bool jfr_next_chunk(struct jfr_reader *reader, struct jfr_chunk *chunk);
/* In the order of the file, which is not that of time. */
bool jfr_next_event(struct jfr_reader *reader, struct jfr_event *event);

/* Each is NULL or a phrase to follow the file's name. The warning says what was not whole. */
const char *jfr_reader_error(const struct jfr_reader *reader);
const char *jfr_reader_warning(const struct jfr_reader *reader);

/* Follows references to constants, and unwraps simple types. Null if there is no such field. */
struct jfr_value jfr_field(struct jfr_value structure, const char *name);
/* Removes the first item from an array. False when there is none. */
bool jfr_next_item(struct jfr_value *array, struct jfr_value *item);

/* Within a chunk, the same for all references to one constant. 0 for null. */
uint64_t jfr_position(struct jfr_value value);

bool jfr_is_null(struct jfr_value value);
/* A boolean is 0 or 1. A time or a span of time, in whatever unit, comes as nanoseconds. */
int64_t jfr_integer(struct jfr_value value);
/* NaN when absent. */
double jfr_real(struct jfr_value value);
/* Returns `buffer`, which holds as much as fits as well-formed UTF-8; or NULL, and leaves it empty. */
const char *jfr_text(struct jfr_value value, char *buffer, size_t capacity);
