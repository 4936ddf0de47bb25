#include "formats/heapsnapshot.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum {
    NODE_FIELDS = 5,
    EDGE_FIELDS = 3,
    LONGEST_NUMBER_BYTES = 20,
};

/* DevTools reads the file as a stream, and needs the keys in this order. */
static const char meta[] =
    ",\n\"meta\":{\"node_fields\":[\"type\",\"name\",\"id\",\"self_size\",\"edge_count\"],\n"
    "\"node_types\":[[\"hidden\",\"array\",\"string\",\"object\",\"code\",\"closure\",\"regexp\",\"number\","
    "\"native\",\"synthetic\",\"concatenated string\",\"sliced string\",\"symbol\",\"bigint\","
    "\"object shape\"],\"string\",\"number\",\"number\",\"number\"],\n"
    "\"edge_fields\":[\"type\",\"name_or_index\",\"to_node\"],\n"
    "\"edge_types\":[[\"context\",\"element\",\"property\",\"internal\",\"hidden\",\"shortcut\",\"weak\"],"
    "\"string_or_number\",\"node\"]},\n";

static void append(struct snapshot *snapshot, struct snapshot_list *list, const char *data, size_t bytes)
{
    snapshot->error = snapshot->error ?: os_private_append(&list->file, data, bytes);
}

static void append_text(struct snapshot *snapshot, const char *text)
{
    append(snapshot, &snapshot->nodes, text, strlen(text));
}

static void append_strings(struct snapshot *snapshot)
{
    snapshot->error = snapshot->error ?: snapshot->strings.has_failed ? ENOMEM : 0;
    append(snapshot, &snapshot->nodes, snapshot->strings.memory.data, snapshot->strings.count);
    bytes_clear(&snapshot->strings);
}

static void flush(struct snapshot *snapshot, struct snapshot_list *list)
{
    append(snapshot, list, list->piece, list->piece_bytes);
    list->piece_bytes = 0;
}

static char *put_number(char *text, size_t number)
{
    char *end = text + 1;
    for (size_t rest = number; rest >= 10; rest /= 10)
        end++;
    for (char *digit = end; digit > text; number /= 10)
        *--digit = (char)('0' + number % 10);
    return end;
}

static void add_row(struct snapshot *snapshot, struct snapshot_list *list, const size_t *numbers,
                    size_t count)
{
    if (list->piece_bytes + count * (LONGEST_NUMBER_BYTES + 1) + 1 > sizeof list->piece)
        flush(snapshot, list);
    char *text = list->piece + list->piece_bytes;
    for (size_t i = 0; i < count; i++) {
        if (i || list->count)
            *text++ = ',';
        text = put_number(text, numbers[i]);
    }
    *text++ = '\n';
    list->piece_bytes = (size_t)(text - list->piece);
    list->count++;
}

void snapshot_add_edge(struct snapshot *snapshot, enum snapshot_edge_type type, size_t string_or_index,
                       size_t node)
{
    add_row(snapshot, &snapshot->edges, (size_t[]){type, string_or_index, node * NODE_FIELDS}, EDGE_FIELDS);
}

void snapshot_add_node(struct snapshot *snapshot, enum snapshot_node_type type, uint32_t string, size_t bytes)
{
    /* V8 gives its heap's objects odd IDs. */
    size_t id = 2 * snapshot->nodes.count + 1;
    size_t edge_count = snapshot->edges.count - snapshot->first_own_edge;
    add_row(snapshot, &snapshot->nodes, (size_t[]){type, string, id, bytes, edge_count}, NODE_FIELDS);
    snapshot->first_own_edge = snapshot->edges.count;
}

static void add_escaped(struct bytes *bytes, char ascii)
{
    static const char digits[] = "0123456789abcdef";
    char escape[] = {'\\', 'u', '0', '0', digits[ascii / 16], digits[ascii % 16]};
    bytes_add(bytes, escape, sizeof escape);
}

static void add_quoted(struct bytes *bytes, const char *text)
{
    bytes_add(bytes, "\"", 1);
    for (size_t length; *text; text += length ?: 1) {
        length = utf8_character_bytes(text);
        if (!length)
            bytes_print(bytes, "\\ufffd");
        else if ((unsigned char)*text < ' ' || *text == '"' || *text == '\\')
            add_escaped(bytes, *text);
        else
            bytes_add(bytes, text, length);
    }
    bytes_add(bytes, "\"", 1);
}

uint32_t snapshot_add_string(struct snapshot *snapshot, const char *text)
{
    if (snapshot->string_count)
        bytes_add(&snapshot->strings, ",\n", 2);
    add_quoted(&snapshot->strings, text);
    return snapshot->string_count++;
}

/* They have the same length whatever the numbers, so they can be written again. Returns that. */
static size_t write_counts(struct snapshot *snapshot)
{
    struct snapshot_list *nodes = &snapshot->nodes;
    size_t bytes =
        (size_t)snprintf(nodes->piece, sizeof nodes->piece,
                         "\"node_count\":%-20zu,\"edge_count\":%-20zu,\"trace_function_count\":0},\n",
                         nodes->count, snapshot->edges.count);
    snapshot->error =
        snapshot->error ?: os_private_patch(&nodes->file, snapshot->counts_offset, nodes->piece, bytes);
    return bytes;
}

int snapshot_begin(struct snapshot *snapshot, const char *path, const char *title)
{
    snapshot->error = os_private_begin(&snapshot->edges.file, path);
    os_private_drop_name(&snapshot->edges.file);
    snapshot->error = snapshot->error ?: os_private_begin(&snapshot->nodes.file, path);
    append_text(snapshot, "{\"snapshot\":{\"title\":");
    add_quoted(&snapshot->strings, title);
    append_strings(snapshot);
    append_text(snapshot, meta);
    snapshot->counts_offset = snapshot->nodes.file.bytes;
    snapshot->nodes.file.bytes += write_counts(snapshot);
    append_text(snapshot, "\"nodes\":[");
    return snapshot->error;
}

int snapshot_finish(struct snapshot *snapshot)
{
    struct snapshot_list *nodes = &snapshot->nodes, *edges = &snapshot->edges;
    flush(snapshot, nodes);
    flush(snapshot, edges);
    append_text(snapshot, "],\n\"edges\":[");
    snapshot->error = snapshot->error
                          ?: os_private_append_file(&nodes->file, edges->file.descriptor.number,
                                                    edges->file.bytes, edges->piece, sizeof edges->piece);
    append_text(snapshot, "],\n\"strings\":[");
    append_strings(snapshot);
    append_text(snapshot, "]}\n");
    write_counts(snapshot);
    return snapshot->error ?: os_private_publish(&nodes->file);
}

void snapshot_free(struct snapshot *snapshot)
{
    os_private_close(&snapshot->nodes.file);
    os_private_close(&snapshot->edges.file);
    bytes_free(&snapshot->strings);
}
