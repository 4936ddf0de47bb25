#include "formats/reading/metadata.h"

#include "formats/reading/utf8.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Each bounds memory or the stack, at some forty times what HotSpot writes. */
enum {
    LARGEST_RECORD_BYTES = 4 * 1024 * 1024,
    MOST_STRINGS = 128 * 1024,
    MOST_TYPES = 32 * 1024,
    MOST_FIELDS = 128 * 1024,
    DEEPEST_ELEMENT = 32,
};

/* Types may be used before they are declared, so the tree of elements is walked three times. */
enum pass {
    PASS_COUNT,
    PASS_TYPES,
    PASS_FIELDS,
};

struct parser {
    struct cursor cursor;
    struct metadata *metadata;
    const char **strings;
    size_t string_count;
    enum pass pass;
    size_t type_count;
    size_t field_count; /* counted, and not yet declared */
    struct declared_field *next_field;
};

/* An absent attribute is NULL. */
struct element {
    uint64_t offset;
    const char *tag;
    const char *name, *id, *class_id, *value, *dimension, *constant_pool, *simple_type;
    struct declared_type *type;   /* what a class element declares */
    struct declared_field *field; /* what a field element declares */
};

static bool is(const char *text, const char *word)
{
    return text && text[0] == word[0] && strcmp(text, word) == 0;
}

static bool is_within(struct parser *parser, uint64_t count, uint64_t most, const char *things)
{
    if (count > most)
        source_damaged(parser->cursor.source, parser->cursor.offset,
                       "the metadata has %" PRIu64 " %s, and the limit is %" PRIu64, count, things, most);
    return !source_has_failed(parser->cursor.source);
}

static void read_strings(struct parser *parser)
{
    struct cursor *cursor = &parser->cursor;
    size_t count = cursor_count(cursor, "strings");
    size_t capacity = (cursor->limit - cursor->offset) * UTF8_REPAIR_GROWTH + 1;
    if (!is_within(parser, count, MOST_STRINGS, "strings"))
        return;
    parser->strings = source_resize(cursor->source, NULL, count, sizeof *parser->strings);
    char *names = parser->metadata->names = source_resize(cursor->source, NULL, capacity, 1);
    for (size_t used = 0; parser->string_count < count && !source_has_failed(cursor->source);) {
        parser->strings[parser->string_count++] = names + used;
        used += cursor_string(cursor, names + used, capacity - used) + 1;
    }
}

static const char *take_string(struct parser *parser)
{
    uint64_t offset = parser->cursor.offset;
    uint64_t index = cursor_number(&parser->cursor);
    if (index < parser->string_count)
        return parser->strings[index];
    source_damaged(parser->cursor.source, offset, "the metadata uses string %" PRIu64 " and has only %zu",
                   index, parser->string_count);
    return "";
}

static void take_attribute(struct parser *parser, struct element *element)
{
    const char *key = take_string(parser);
    const char *value = take_string(parser);
    if (is(key, "name"))
        element->name = value;
    else if (is(key, "id"))
        element->id = value;
    else if (is(key, "class"))
        element->class_id = value;
    else if (is(key, "value"))
        element->value = value;
    else if (is(key, "dimension"))
        element->dimension = value;
    else if (is(key, "constantPool"))
        element->constant_pool = value;
    else if (is(key, "simpleType"))
        element->simple_type = value;
}

static uint64_t id_from(struct parser *parser, const struct element *element, const char *digits)
{
    char *end = NULL;
    errno = 0;
    uint64_t id = digits ? strtoull(digits, &end, 10) : 0;
    if (!digits || end == digits || *end || errno)
        source_damaged(parser->cursor.source, element->offset, "a type's id is not a number");
    return id;
}

static enum type_kind kind_named(const char *name)
{
    static const char *const names[] = {
        [KIND_BOOLEAN] = "boolean", [KIND_BYTE] = "byte",     [KIND_CHAR] = "char",
        [KIND_SHORT] = "short",     [KIND_INT] = "int",       [KIND_LONG] = "long",
        [KIND_FLOAT] = "float",     [KIND_DOUBLE] = "double", [KIND_STRING] = "java.lang.String",
    };
    for (enum type_kind kind = KIND_BOOLEAN; kind <= KIND_STRING; kind++)
        if (is(name, names[kind]))
            return kind;
    return KIND_STRUCT;
}

static enum time_unit unit_named(const char *name)
{
    static const char *const names[] = {
        [UNIT_TICKS] = "TICKS",
        [UNIT_NANOSECONDS] = "NANOSECONDS",
        [UNIT_MICROSECONDS] = "MICROSECONDS",
        [UNIT_MILLISECONDS] = "MILLISECONDS",
        [UNIT_SECONDS] = "SECONDS",
    };
    for (enum time_unit unit = UNIT_TICKS; unit <= UNIT_SECONDS; unit++)
        if (strncmp(name, names[unit], strlen(names[unit])) == 0)
            return unit;
    return UNIT_NONE;
}

static void declare_type(struct parser *parser, struct element *element)
{
    struct metadata *metadata = parser->metadata;
    uint64_t id = id_from(parser, element, element->id);
    if (!element->name) {
        source_damaged(parser->cursor.source, element->offset, "a type has no name");
    } else if (parser->pass == PASS_COUNT) {
        parser->type_count++;
    } else if (parser->pass == PASS_TYPES && metadata->type_count < parser->type_count) {
        metadata->types[metadata->type_count++] =
            (struct declared_type){.id = id, .name = element->name, .kind = kind_named(element->name)};
    } else if ((element->type = metadata_type(metadata, id))) {
        element->type->field_count = 0;
    }
}

static void declare_field(struct parser *parser, struct element *element, struct declared_type *owner)
{
    if (parser->pass == PASS_COUNT)
        parser->field_count++;
    if (parser->pass != PASS_FIELDS || !owner || parser->field_count == 0)
        return;
    uint64_t id = id_from(parser, element, element->class_id);
    const struct declared_type *type = metadata_type(parser->metadata, id);
    bool is_array = is(element->dimension, "1");
    if (!type)
        source_damaged(parser->cursor.source, element->offset, "a field has the undeclared type %" PRIu64,
                       id);
    else if (!element->name || (element->dimension && !is_array && !is(element->dimension, "0")))
        source_damaged(parser->cursor.source, element->offset, "a field has no name, or a wrong dimension");
    element->field = parser->next_field++;
    parser->field_count--;
    *element->field = (struct declared_field){
        .name = element->name, .type = type, .is_constant = element->constant_pool, .is_array = is_array};
    if (owner->field_count++ == 0)
        owner->fields = element->field;
}

static void annotate(struct parser *parser, const struct element *element, struct declared_field *field)
{
    const struct declared_type *type =
        metadata_type(parser->metadata, id_from(parser, element, element->class_id));
    const char *name = type ? type->name : NULL;
    if (is(name, "jdk.jfr.Unsigned")) {
        field->is_unsigned = true;
    } else if (is(name, "jdk.jfr.Timespan")) {
        field->unit = element->value ? unit_named(element->value) : UNIT_NANOSECONDS;
    } else if (is(name, "jdk.jfr.Timestamp")) {
        field->unit = element->value ? unit_named(element->value) : UNIT_MILLISECONDS;
        field->is_timestamp = true;
    }
}

static void walk(struct parser *parser, const struct element *parent, unsigned depth)
{
    struct cursor *cursor = &parser->cursor;
    struct element element = {.offset = cursor->offset};
    element.tag = take_string(parser);
    for (uint64_t count = cursor_count(cursor, "attributes"); count > 0; count--)
        take_attribute(parser, &element);
    if (!is_within(parser, depth, DEEPEST_ELEMENT, "levels of nesting"))
        return;
    /* Classes cannot nest, so the fields of each lie together. */
    if (depth == 2 && is(element.tag, "class"))
        declare_type(parser, &element);
    else if (is(element.tag, "field"))
        declare_field(parser, &element, parent->type);
    else if (parent->field && is(element.tag, "annotation"))
        annotate(parser, &element, parent->field);
    for (uint64_t count = cursor_count(cursor, "elements"); count && !source_has_failed(cursor->source);
         count--)
        walk(parser, &element, depth + 1);
    if (element.type)
        element.type->is_wrapper = element.simple_type && element.type->field_count == 1;
}

static void walk_tree(struct parser *parser, enum pass pass)
{
    uint64_t root = parser->cursor.offset;
    parser->pass = pass;
    if (!source_has_failed(parser->cursor.source))
        walk(parser, &(struct element){0}, 0);
    parser->cursor.offset = root;
}

static int by_id(const void *left, const void *right)
{
    const struct declared_type *first = left, *second = right;
    return (first->id > second->id) - (first->id < second->id);
}

static void declare_all(struct parser *parser)
{
    struct metadata *metadata = parser->metadata;
    struct source *source = parser->cursor.source;
    walk_tree(parser, PASS_COUNT);
    if (!is_within(parser, parser->type_count, MOST_TYPES, "types") ||
        !is_within(parser, parser->field_count, MOST_FIELDS, "fields"))
        return;
    metadata->types = source_resize(source, NULL, parser->type_count, sizeof *metadata->types);
    metadata->fields = source_resize(source, NULL, parser->field_count, sizeof *metadata->fields);
    parser->next_field = metadata->fields;
    walk_tree(parser, PASS_TYPES);
    if (source_has_failed(source))
        return;
    qsort(metadata->types, metadata->type_count, sizeof *metadata->types, by_id);
    for (size_t index = 1; index < metadata->type_count; index++)
        if (metadata->types[index].id == metadata->types[index - 1].id)
            source_damaged(source, parser->cursor.offset, "two types have the id %" PRIu64,
                           metadata->types[index].id);
    walk_tree(parser, PASS_FIELDS);
}

void metadata_read(struct metadata *metadata, struct cursor record)
{
    metadata_free(metadata);
    struct parser parser = {.cursor = record, .metadata = metadata};
    if (!is_within(&parser, record.limit - record.offset, LARGEST_RECORD_BYTES, "bytes"))
        return;
    cursor_number(&parser.cursor); /* start */
    cursor_number(&parser.cursor); /* duration */
    cursor_number(&parser.cursor); /* id, which files of different runs reuse for different types */
    read_strings(&parser);
    declare_all(&parser);
    free(parser.strings);
    if (source_has_failed(record.source))
        metadata_free(metadata);
}

void metadata_free(struct metadata *metadata)
{
    free(metadata->types);
    free(metadata->fields);
    free(metadata->names);
    *metadata = (struct metadata){0};
}

struct declared_type *metadata_type(const struct metadata *metadata, uint64_t id)
{
    for (size_t low = 0, high = metadata->type_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (metadata->types[middle].id == id)
            return &metadata->types[middle];
        if (metadata->types[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}
