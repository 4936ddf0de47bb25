#include "formats/reading/heapsnapshot.h"

#include "formats/reading/heapsnapshot_tables.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <yajl/yajl_parse.h>

enum {
    PIECE_BYTES = 256 * 1024,
    /* yajl keeps an unfinished value in memory, and scans it again with each piece. V8 cuts strings far
     * shorter. */
    LONGEST_VALUE_BYTES = 4 * 1024 * 1024,
    /* Chrome's tree of allocation stacks nests once for each frame. */
    DEEPEST_NESTING = 4096,
};

/* The arrays and objects that are open around a value. */
enum depth {
    IN_FILE = 1,
    IN_SECTION,
    IN_META,
    IN_FIELDS,
    IN_TYPES,
};

enum section {
    SECTION_OTHER,
    SECTION_HEADER,
    SECTION_NODES,
    SECTION_EDGES,
    SECTION_STRINGS,
};

struct parser {
    struct snapshot_tables tables;
    unsigned depth;
    enum section section;
    bool has_begun, has_header;
    /* What the header's latest key announced; NULL if it is of no use. */
    uint64_t *count;
    struct snapshot_words *words;
    enum depth words_depth;
    uint64_t read_bytes, bytes_since_value;
};

static bool is(const unsigned char *text, size_t length, const char *word)
{
    return length == strlen(word) && memcmp(text, word, length) == 0;
}

static bool refuse_as_foreign(struct parser *parser)
{
    return tables_fail(&parser->tables, "is not a heap snapshot; \"lucidgc run --dump FILE\" writes one");
}

/* For a value that is not read. */
static int on_other(void *context)
{
    struct parser *parser = context;
    parser->bytes_since_value = 0;
    if (!parser->has_begun)
        return refuse_as_foreign(parser);
    if (parser->section >= SECTION_NODES && parser->depth >= IN_SECTION)
        return tables_fail(&parser->tables, "is damaged: a list holds a value of the wrong kind");
    return true;
}

static int on_boolean(void *context, int truth)
{
    (void)truth;
    return on_other(context);
}

static int on_number(void *context, const char *digits, size_t length)
{
    struct parser *parser = context;
    struct snapshot_tables *tables = &parser->tables;
    parser->bytes_since_value = 0;
    if (parser->section == SECTION_NODES)
        return tables_add_number(tables, &tables->nodes, digits, length);
    if (parser->section == SECTION_EDGES)
        return tables_add_number(tables, &tables->edges, digits, length);
    if (parser->section == SECTION_HEADER && parser->depth == IN_SECTION && parser->count)
        return tables_parse_number(tables, digits, length, parser->count);
    return on_other(parser);
}

static int on_string(void *context, const unsigned char *text, size_t length)
{
    struct parser *parser = context;
    parser->bytes_since_value = 0;
    if (parser->section == SECTION_STRINGS)
        return tables_add_string(&parser->tables, (const char *)text, length);
    struct snapshot_words *words = parser->words;
    if (parser->section != SECTION_HEADER || !words || parser->depth != parser->words_depth)
        return on_other(parser);
    if (words->count == SNAPSHOT_MOST_WORDS || length >= SNAPSHOT_WORD_BYTES)
        return tables_fail(&parser->tables, "is damaged: its header has too many or too long names");
    memcpy(words->words[words->count++], text, length);
    return true;
}

static bool enter_section(struct parser *parser, const unsigned char *key, size_t length)
{
    bool is_header = is(key, length, "snapshot");
    if (!parser->has_begun && !is_header)
        return refuse_as_foreign(parser);
    if (parser->has_begun && is_header)
        return tables_fail(&parser->tables, "is damaged: it has a second header");
    if (parser->section == SECTION_HEADER && !(parser->has_header = tables_begin(&parser->tables)))
        return false;
    parser->has_begun = true;
    parser->section = is_header                    ? SECTION_HEADER
                      : is(key, length, "nodes")   ? SECTION_NODES
                      : is(key, length, "edges")   ? SECTION_EDGES
                      : is(key, length, "strings") ? SECTION_STRINGS
                                                   : SECTION_OTHER;
    return true;
}

static void enter_header_item(struct parser *parser, const unsigned char *key, size_t length)
{
    struct snapshot_tables *tables = &parser->tables;
    parser->count = is(key, length, "node_count")   ? &tables->nodes.claimed_rows
                    : is(key, length, "edge_count") ? &tables->edges.claimed_rows
                                                    : NULL;
    parser->words = is(key, length, "node_fields")   ? &tables->nodes.fields
                    : is(key, length, "edge_fields") ? &tables->edges.fields
                    : is(key, length, "node_types")  ? &tables->snapshot->node_types
                    : is(key, length, "edge_types")  ? &tables->edge_types
                                                     : NULL;
    /* Of the fields' types only that of "type" is a list, so its place among them does not matter. */
    bool lists_fields = parser->words == &tables->nodes.fields || parser->words == &tables->edges.fields;
    parser->words_depth = lists_fields ? IN_FIELDS : IN_TYPES;
}

static int on_key(void *context, const unsigned char *key, size_t length)
{
    struct parser *parser = context;
    if (parser->depth == IN_FILE)
        return enter_section(parser, key, length);
    if (parser->section == SECTION_HEADER && parser->depth <= IN_META)
        enter_header_item(parser, key, length);
    return on_other(parser);
}

static int on_open(void *context)
{
    struct parser *parser = context;
    if (parser->depth == DEEPEST_NESTING)
        return tables_fail(&parser->tables, "is damaged: it nests too deeply");
    if (parser->depth >= IN_FILE && !on_other(parser))
        return false;
    parser->depth++;
    return true;
}

static int on_close(void *context)
{
    struct parser *parser = context;
    parser->depth--;
    return true;
}

static const yajl_callbacks callbacks = {
    .yajl_null = on_other,
    .yajl_boolean = on_boolean,
    .yajl_number = on_number,
    .yajl_string = on_string,
    .yajl_start_map = on_open,
    .yajl_map_key = on_key,
    .yajl_end_map = on_close,
    .yajl_start_array = on_open,
    .yajl_end_array = on_close,
};

static bool parse_piece(struct parser *parser, yajl_handle json, const unsigned char *piece, size_t bytes)
{
    parser->bytes_since_value += bytes;
    yajl_status status = yajl_parse(json, piece, bytes);
    if (status == yajl_status_client_canceled)
        return false;
    if (status == yajl_status_ok && parser->bytes_since_value <= LONGEST_VALUE_BYTES) {
        parser->read_bytes += bytes;
        return true;
    }
    if (!parser->has_begun)
        return refuse_as_foreign(parser);
    return tables_fail(&parser->tables, "is damaged: %s near byte %" PRIu64,
                       status == yajl_status_ok ? "a value does not end" : "it is not valid JSON",
                       parser->read_bytes + yajl_get_bytes_consumed(json));
}

static bool finish(struct parser *parser)
{
    if (!parser->read_bytes)
        return tables_fail(&parser->tables, "is empty");
    if (parser->depth > 0)
        return tables_fail(&parser->tables,
                           "is cut off after %" PRIu64 " bytes; its writer may not have finished",
                           parser->read_bytes);
    return parser->has_header ? tables_finish(&parser->tables) : refuse_as_foreign(parser);
}

static bool parse(struct parser *parser, yajl_handle json, int descriptor, unsigned char *piece,
                  void (*on_progress)(uint64_t bytes))
{
    /* A program's names may be any bytes; they are repaired where they are shown. */
    yajl_config(json, yajl_dont_validate_strings, 1);
    for (;;) {
        ssize_t bytes = read(descriptor, piece, PIECE_BYTES);
        if (bytes == 0)
            return finish(parser);
        if (bytes < 0 && errno != EINTR)
            return tables_fail(&parser->tables, "cannot be read: %s", strerror(errno));
        if (bytes > 0 && !parse_piece(parser, json, piece, (size_t)bytes))
            return false;
        on_progress(parser->read_bytes);
    }
}

bool heapsnapshot_read(struct heapsnapshot *snapshot, int descriptor, void (*on_progress)(uint64_t bytes),
                       char error[SNAPSHOT_ERROR_BYTES])
{
    *snapshot = (struct heapsnapshot){0};
    struct parser parser = {.tables = {.snapshot = snapshot, .error = error}};
    unsigned char *piece = malloc(PIECE_BYTES);
    yajl_handle json = piece ? yajl_alloc(&callbacks, NULL, &parser) : NULL;
    bool is_read = json ? parse(&parser, json, descriptor, piece, on_progress)
                        : tables_fail(&parser.tables, "does not fit in memory");
    if (json)
        yajl_free(json);
    free(piece);
    if (!is_read)
        heapsnapshot_free(snapshot);
    return is_read;
}

void heapsnapshot_free(struct heapsnapshot *snapshot)
{
    free(snapshot->nodes);
    free(snapshot->first_edge);
    free(snapshot->edges);
    free(snapshot->string_offsets);
    free(snapshot->text);
    *snapshot = (struct heapsnapshot){0};
}
