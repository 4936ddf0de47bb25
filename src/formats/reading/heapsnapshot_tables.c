#include "formats/reading/heapsnapshot_tables.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Leaves a bit to spare in an index of 32. A file of that many edges has some 30 GB. */
#define MOST_ROWS ((uint32_t)INT32_MAX)
/* Any number of this many digits is below 2^63. */
#define MOST_DIGITS 18

bool tables_fail(struct snapshot_tables *tables, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(tables->error, SNAPSHOT_ERROR_BYTES, format, arguments);
    va_end(arguments);
    return false;
}

bool tables_parse_number(struct snapshot_tables *tables, const char *digits, size_t length, uint64_t *number)
{
    uint64_t value = 0;
    for (size_t index = 0; index < length; index++) {
        unsigned digit = (unsigned)(digits[index] - '0');
        if (digit > 9 || index == MOST_DIGITS)
            return tables_fail(tables, "is damaged: %.*s is not a count, a size or an index",
                               length > MOST_DIGITS ? MOST_DIGITS + 1 : (int)length, digits);
        value = value * 10 + digit;
    }
    *number = value;
    return true;
}

/* `array` is the address of a pointer. */
static bool reserve(struct snapshot_tables *tables, void *array, size_t *capacity, size_t count,
                    size_t item_bytes)
{
    if (count <= *capacity)
        return true;
    void *items;
    memcpy(&items, array, sizeof items);
    *capacity = count + count / 2;
    items = reallocarray(items, *capacity, item_bytes);
    if (!items)
        return tables_fail(tables, "does not fit in memory");
    memcpy(array, &items, sizeof items);
    return true;
}

static bool place(struct snapshot_tables *tables, struct snapshot_table *table, const char *field,
                  enum column column)
{
    for (size_t index = 0; index < table->fields.count; index++)
        if (strcmp(table->fields.words[index], field) == 0) {
            table->columns[index] = column;
            return true;
        }
    return tables_fail(tables, "is not a heap snapshot: its header lacks the %s field \"%s\"",
                       table == &tables->nodes ? "node" : "edge", field);
}

/* A property counts as a guess until the strings, which come last, tell otherwise. */
static enum snapshot_edge_kind kind_named(const char *type)
{
    if (strcmp(type, "element") == 0 || strcmp(type, "hidden") == 0)
        return EDGE_INDEXED;
    if (strcmp(type, "property") == 0)
        return EDGE_GUESS;
    return strcmp(type, "weak") == 0 ? EDGE_WEAK : EDGE_NAMED;
}

bool tables_begin(struct snapshot_tables *tables)
{
    struct snapshot_table *nodes = &tables->nodes, *edges = &tables->edges;
    for (size_t index = 0; index < SNAPSHOT_MOST_WORDS; index++)
        nodes->columns[index] = edges->columns[index] = COLUMN_UNUSED;
    for (size_t index = 0; index < tables->edge_types.count; index++)
        tables->edge_kinds[index] = kind_named(tables->edge_types.words[index]);
    if (!place(tables, nodes, "type", COLUMN_TYPE) || !place(tables, nodes, "name", COLUMN_NAME) ||
        !place(tables, nodes, "id", COLUMN_ID) || !place(tables, nodes, "self_size", COLUMN_BYTES) ||
        !place(tables, nodes, "edge_count", COLUMN_EDGES) || !place(tables, edges, "type", COLUMN_TYPE) ||
        !place(tables, edges, "name_or_index", COLUMN_NAME) ||
        !place(tables, edges, "to_node", COLUMN_TARGET))
        return false;
    if (nodes->claimed_rows > MOST_ROWS || edges->claimed_rows > MOST_ROWS)
        return tables_fail(tables, "claims more nodes or edges than the %" PRIu32 " that can be read",
                           MOST_ROWS);
    return nodes->claimed_rows > 0 || tables_fail(tables, "is damaged: its header counts no nodes");
}

static bool add_node(struct snapshot_tables *tables, const uint64_t *row)
{
    struct heapsnapshot *snapshot = tables->snapshot;
    uint32_t index = snapshot->node_count;
    if (index == tables->nodes.claimed_rows)
        return tables_fail(tables, "is damaged: it has more nodes than the %" PRIu32 " that it claims",
                           index);
    if (row[COLUMN_TYPE] >= snapshot->node_types.count || row[COLUMN_NAME] > MOST_ROWS)
        return tables_fail(tables, "is damaged: node %" PRIu32 " has an unknown type or name", index);
    tables->total_bytes += row[COLUMN_BYTES];
    tables->total_edges += row[COLUMN_EDGES];
    if (tables->total_bytes > INT64_MAX)
        return tables_fail(tables, "is damaged: its sizes add up to more than any memory");
    if (tables->total_edges > tables->edges.claimed_rows)
        return tables_fail(tables,
                           "is damaged: its nodes have more edges than the %" PRIu64 " that it claims",
                           tables->edges.claimed_rows);
    if (!reserve(tables, &snapshot->nodes, &tables->node_capacity, index + 1, sizeof *snapshot->nodes) ||
        !reserve(tables, &snapshot->first_edge, &tables->first_edge_capacity, index + 2, sizeof(uint32_t)))
        return false;
    snapshot->nodes[index] = (struct snapshot_node){
        .bytes = row[COLUMN_BYTES], .id = row[COLUMN_ID], .name = row[COLUMN_NAME], .type = row[COLUMN_TYPE]};
    snapshot->first_edge[index] = tables->total_edges - row[COLUMN_EDGES];
    snapshot->first_edge[++snapshot->node_count] = tables->total_edges;
    return true;
}

static bool add_edge(struct snapshot_tables *tables, const uint64_t *row)
{
    struct heapsnapshot *snapshot = tables->snapshot;
    uint32_t index = snapshot->edge_count;
    if (index == tables->edges.claimed_rows)
        return tables_fail(tables, "is damaged: it has more edges than the %" PRIu32 " that it claims",
                           index);
    if (row[COLUMN_TYPE] >= tables->edge_types.count || row[COLUMN_NAME] > UINT32_MAX)
        return tables_fail(tables, "is damaged: edge %" PRIu32 " has an unknown type or name", index);
    uint64_t target = row[COLUMN_TARGET] / tables->nodes.fields.count;
    if (target >= tables->nodes.claimed_rows || row[COLUMN_TARGET] % tables->nodes.fields.count)
        return tables_fail(tables, "is damaged: edge %" PRIu32 " leads to no node", index);
    if (!reserve(tables, &snapshot->edges, &tables->edge_capacity, index + 1, sizeof *snapshot->edges))
        return false;
    snapshot->edges[snapshot->edge_count++] = (struct snapshot_edge){
        .to = target, .name = row[COLUMN_NAME], .kind = tables->edge_kinds[row[COLUMN_TYPE]]};
    return true;
}

bool tables_add_number(struct snapshot_tables *tables, struct snapshot_table *table, const char *digits,
                       size_t length)
{
    enum column column = table->columns[table->next_column];
    if (column != COLUMN_UNUSED && !tables_parse_number(tables, digits, length, &table->row[column]))
        return false;
    if (++table->next_column < table->fields.count)
        return true;
    table->next_column = 0;
    return table == &tables->nodes ? add_node(tables, table->row) : add_edge(tables, table->row);
}

bool tables_add_string(struct snapshot_tables *tables, const char *text, size_t length)
{
    struct heapsnapshot *snapshot = tables->snapshot;
    if (snapshot->string_count == MOST_ROWS)
        return tables_fail(tables, "has more strings than the %" PRIu32 " that can be read", MOST_ROWS);
    if (!reserve(tables, &snapshot->string_offsets, &tables->string_capacity, snapshot->string_count + 1,
                 sizeof(size_t)) ||
        !reserve(tables, &snapshot->text, &tables->text_capacity, tables->text_bytes + length + 1, 1))
        return false;
    snapshot->string_offsets[snapshot->string_count++] = tables->text_bytes;
    memcpy(snapshot->text + tables->text_bytes, text, length);
    tables->text_bytes += length;
    snapshot->text[tables->text_bytes++] = '\0';
    return true;
}

static bool resolve_names(struct snapshot_tables *tables)
{
    struct heapsnapshot *snapshot = tables->snapshot;
    for (uint32_t index = 0; index < snapshot->node_count; index++)
        if (snapshot->nodes[index].name >= snapshot->string_count)
            return tables_fail(tables, "is damaged: the name of node %" PRIu32 " is not among its strings",
                               index);
    for (uint32_t index = 0; index < snapshot->edge_count; index++) {
        struct snapshot_edge *edge = &snapshot->edges[index];
        if (edge->kind == EDGE_INDEXED || edge->kind == EDGE_WEAK)
            continue;
        if (edge->name >= snapshot->string_count)
            return tables_fail(tables, "is damaged: the name of edge %" PRIu32 " is not among its strings",
                               index);
        if (*heapsnapshot_string(snapshot, edge->name) != '?')
            edge->kind = EDGE_NAMED;
    }
    return true;
}

bool tables_finish(struct snapshot_tables *tables)
{
    const struct heapsnapshot *snapshot = tables->snapshot;
    if (snapshot->node_count != tables->nodes.claimed_rows ||
        snapshot->edge_count != tables->edges.claimed_rows)
        return tables_fail(tables,
                           "is damaged: it claims %" PRIu64 " nodes and %" PRIu64 " edges, but has %" PRIu32
                           " and %" PRIu32,
                           tables->nodes.claimed_rows, tables->edges.claimed_rows, snapshot->node_count,
                           snapshot->edge_count);
    if (tables->nodes.next_column || tables->edges.next_column)
        return tables_fail(tables, "is damaged: its last node or edge is incomplete");
    if (tables->total_edges != snapshot->edge_count)
        return tables_fail(tables, "is damaged: some of its edges belong to no node");
    return resolve_names(tables);
}
