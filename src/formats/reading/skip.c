#include "formats/reading/metadata.h"

enum {
    /* HotSpot nests three deep. Without a bound, a type that contains itself would exhaust the stack. */
    DEEPEST_NESTING = 32,
};

static void skip_field(const struct declared_field *field, struct cursor *cursor, unsigned depth);

static void skip_struct(const struct declared_type *type, struct cursor *cursor, unsigned depth)
{
    if (depth > DEEPEST_NESTING)
        source_damaged(cursor->source, cursor->offset, "values are nested more than %d deep",
                       DEEPEST_NESTING);
    /* Then every value takes a byte, and the size of a record bounds the work. */
    else if (depth > 0 && type->field_count == 0)
        source_damaged(cursor->source, cursor->offset, "a value's type has no fields");
    for (size_t index = 0; index < type->field_count && !source_has_failed(cursor->source); index++)
        skip_field(&type->fields[index], cursor, depth + 1);
}

static void skip_value(const struct declared_type *type, struct cursor *cursor, unsigned depth)
{
    switch (type->kind) {
    case KIND_STRUCT:
        skip_struct(type, cursor, depth);
        break;
    case KIND_BOOLEAN:
    case KIND_BYTE:
        cursor_skip(cursor, 1);
        break;
    case KIND_FLOAT:
        cursor_skip(cursor, sizeof(float));
        break;
    case KIND_DOUBLE:
        cursor_skip(cursor, sizeof(double));
        break;
    case KIND_STRING:
        cursor_skip_string(cursor);
        break;
    default:
        cursor_number(cursor);
    }
}

static void skip_item(const struct declared_field *field, struct cursor *cursor, unsigned depth)
{
    if (field->is_constant)
        cursor_number(cursor);
    else
        skip_value(field->type, cursor, depth);
}

static void skip_field(const struct declared_field *field, struct cursor *cursor, unsigned depth)
{
    uint64_t count = field->is_array ? cursor_count(cursor, "array items") : 1;
    while (count-- && !source_has_failed(cursor->source))
        skip_item(field, cursor, depth);
}

void metadata_skip_value(const struct declared_type *type, struct cursor *cursor)
{
    skip_value(type, cursor, 0);
}

void metadata_skip_field(const struct declared_field *field, struct cursor *cursor)
{
    skip_field(field, cursor, 1);
}

void metadata_skip_item(const struct declared_field *array, struct cursor *cursor)
{
    skip_item(array, cursor, 1);
}
