/* The types that a chunk declares. */
#pragma once

#include "formats/reading/cursor.h"

enum type_kind {
    KIND_STRUCT,
    KIND_BOOLEAN,
    KIND_BYTE,
    KIND_CHAR,
    KIND_SHORT,
    KIND_INT,
    KIND_LONG,
    KIND_FLOAT,
    KIND_DOUBLE,
    KIND_STRING,
};

enum time_unit {
    UNIT_NONE,
    UNIT_TICKS,
    UNIT_NANOSECONDS,
    UNIT_MICROSECONDS,
    UNIT_MILLISECONDS,
    UNIT_SECONDS,
};

struct declared_field {
    const char *name;
    const struct declared_type *type;
    enum time_unit unit;
    bool is_timestamp;
    bool is_unsigned;
    bool is_constant;
    bool is_array;
};

struct declared_type {
    uint64_t id;
    const char *name;
    enum type_kind kind;
    bool is_wrapper; /* stands for its only field */
    int tag;         /* for the reader to set */
    size_t field_count;
    const struct declared_field *fields;
};

/* All zero when there is none. Owns every type, field and name. */
struct metadata {
    struct declared_type *types; /* by id */
    size_t type_count;
    struct declared_field *fields;
    char *names;
};

/* Replaces the metadata with that of a record. The cursor stands after the record's size and type. */
void metadata_read(struct metadata *metadata, struct cursor record);
void metadata_free(struct metadata *metadata);

/* NULL for an id that is not declared. */
struct declared_type *metadata_type(const struct metadata *metadata, uint64_t id);

/* Each passes over one value, and checks that it is well formed. */
void metadata_skip_value(const struct declared_type *type, struct cursor *cursor);
void metadata_skip_field(const struct declared_field *field, struct cursor *cursor);
void metadata_skip_item(const struct declared_field *array, struct cursor *cursor);
