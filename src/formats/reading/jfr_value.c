#include "formats/reading/reader_state.h"

#include <math.h>
#include <string.h>

enum {
    /* HotSpot needs two: a constant that wraps a pooled string. A longer chain is taken for a cycle. */
    MOST_INDIRECTIONS = 16,
    /* Every event can refer to the same huge constant, which would take time as the square of the file's
     * size. A real file of nothing but samples needs less, even if each had the deepest stack and none was
     * known. */
    MOST_SKIPPED_BYTES_PER_BYTE = 1024,
};

static const struct jfr_value null_value;

/* Events and constants were checked against their records' sizes when they were found. */
static struct cursor cursor_at(struct jfr_value value)
{
    return (struct cursor){&value.reader->source, value.offset, value.reader->chunk.records_end};
}

static void count_skipped(struct jfr_reader *reader, uint64_t start, uint64_t end)
{
    reader->skipped_bytes += end - start;
    if (reader->skipped_bytes / MOST_SKIPPED_BYTES_PER_BYTE > reader->source.size)
        source_damaged(&reader->source, start, "its events refer to more than %d times the file's size",
                       MOST_SKIPPED_BYTES_PER_BYTE);
}

static void follow_key(struct jfr_value *value, struct cursor key)
{
    value->offset =
        constants_find(&value->reader->chunk.constants, value->type, cursor_number(&key), key.source);
}

static struct jfr_value array_at(struct jfr_value value, const struct declared_field *field)
{
    struct cursor cursor = cursor_at(value);
    uint64_t count = cursor_count(&cursor, "array items");
    return (struct jfr_value){value.reader, field->type, field, cursor.offset, count, true};
}

static struct jfr_value resolved(struct jfr_reader *reader, const struct declared_field *field,
                                 uint64_t offset)
{
    struct jfr_value value = {.reader = reader, .type = field->type, .field = field, .offset = offset};
    bool is_key = field->is_constant;
    for (unsigned step = 0; step < MOST_INDIRECTIONS; step++) {
        if (value.offset == 0 || source_has_failed(&reader->source))
            return null_value;
        struct cursor cursor = cursor_at(value);
        if (is_key) {
            follow_key(&value, cursor);
            is_key = false;
        } else if (value.type->kind == KIND_STRING) {
            enum string_encoding encoding = cursor_byte(&cursor);
            if (encoding != STRING_CONSTANT)
                return encoding == STRING_NULL ? null_value : value;
            follow_key(&value, cursor);
        } else if (!value.type->is_wrapper) {
            return value;
        } else if (value.type->fields->is_array) {
            return array_at(value, value.type->fields);
        } else {
            is_key = value.type->fields->is_constant;
            value.type = value.type->fields->type;
        }
    }
    source_damaged(&reader->source, offset, "a constant refers to itself");
    return null_value;
}

struct jfr_value jfr_field(struct jfr_value structure, const char *name)
{
    if (!structure.type || structure.is_array || structure.type->kind != KIND_STRUCT)
        return null_value;
    struct cursor cursor = cursor_at(structure);
    for (size_t index = 0; index < structure.type->field_count; index++) {
        const struct declared_field *field = &structure.type->fields[index];
        if (field->name[0] == name[0] && strcmp(field->name, name) == 0) {
            count_skipped(structure.reader, structure.offset, cursor.offset);
            structure.offset = cursor.offset;
            return field->is_array ? array_at(structure, field)
                                   : resolved(structure.reader, field, cursor.offset);
        }
        metadata_skip_field(field, &cursor);
    }
    count_skipped(structure.reader, structure.offset, cursor.offset);
    return null_value;
}

bool jfr_next_item(struct jfr_value *array, struct jfr_value *item)
{
    if (array->item_count == 0 || source_has_failed(&array->reader->source))
        return false;
    *item = resolved(array->reader, array->field, array->offset);
    struct cursor cursor = cursor_at(*array);
    metadata_skip_item(array->field, &cursor);
    count_skipped(array->reader, array->offset, cursor.offset);
    array->offset = cursor.offset;
    array->item_count--;
    return true;
}

uint64_t jfr_position(struct jfr_value value)
{
    return value.offset;
}

bool jfr_is_null(struct jfr_value value)
{
    return !value.type;
}

static enum type_kind kind_of(struct jfr_value value)
{
    return value.type && !value.is_array ? value.type->kind : KIND_STRUCT;
}

static int64_t stored_integer(struct jfr_value value)
{
    struct cursor cursor = cursor_at(value);
    enum type_kind kind = value.type->kind;
    uint64_t bits = kind == KIND_BOOLEAN || kind == KIND_BYTE ? cursor_byte(&cursor) : cursor_number(&cursor);
    bool is_unsigned = value.field && value.field->is_unsigned;
    switch (kind) {
    case KIND_BOOLEAN:
        return bits != 0;
    case KIND_BYTE:
        return is_unsigned ? (uint8_t)bits : (int8_t)bits;
    case KIND_CHAR:
    case KIND_SHORT:
        return is_unsigned || kind == KIND_CHAR ? (uint16_t)bits : (int16_t)bits;
    case KIND_INT:
        if (is_unsigned)
            return (uint32_t)bits;
        return (int32_t)bits == INT32_MIN ? JFR_ABSENT : (int32_t)bits;
    default:
        return (int64_t)bits;
    }
}

int64_t jfr_integer(struct jfr_value value)
{
    static const int64_t unit_ns[] = {
        [UNIT_NANOSECONDS] = 1,
        [UNIT_MICROSECONDS] = 1000,
        [UNIT_MILLISECONDS] = 1000 * 1000,
        [UNIT_SECONDS] = NANOSECONDS_PER_SECOND,
    };
    if (kind_of(value) < KIND_BOOLEAN || kind_of(value) > KIND_LONG)
        return JFR_ABSENT;
    int64_t number = stored_integer(value);
    if (number == JFR_ABSENT || !value.field || value.field->unit == UNIT_NONE)
        return number;
    if (value.field->unit == UNIT_TICKS)
        return ticks_as_ns(&value.reader->chunk.header, number);
    __int128 ns = (__int128)number * unit_ns[value.field->unit];
    return clamped_ns(value.field->is_timestamp ? ns - value.reader->origin_epoch_ns : ns);
}

double jfr_real(struct jfr_value value)
{
    if (kind_of(value) != KIND_FLOAT && kind_of(value) != KIND_DOUBLE) {
        int64_t number = jfr_integer(value);
        return number == JFR_ABSENT ? NAN : (double)number;
    }
    struct cursor cursor = cursor_at(value);
    if (kind_of(value) == KIND_FLOAT)
        return (union {
                   uint32_t bits;
                   float real;
               }){(uint32_t)cursor_big_endian(&cursor, sizeof(float))}
            .real;
    return (union {
               uint64_t bits;
               double real;
           }){cursor_big_endian(&cursor, sizeof(double))}
        .real;
}

const char *jfr_text(struct jfr_value value, char *buffer, size_t capacity)
{
    buffer[0] = '\0';
    if (kind_of(value) != KIND_STRING)
        return NULL;
    struct cursor cursor = cursor_at(value);
    cursor_string(&cursor, buffer, capacity);
    return buffer;
}
