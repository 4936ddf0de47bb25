/* Turns the flat lists of a .heapsnapshot into nodes, edges and strings, as its header lays them out.
 * Every function returns false after writing `error`. */
#pragma once

#include "formats/reading/heapsnapshot.h"

/* What a column means. A node's and an edge's share the first two. */
enum column {
    COLUMN_TYPE,
    COLUMN_NAME,
    COLUMN_TARGET,
    COLUMN_ID,
    COLUMN_BYTES,
    COLUMN_EDGES,
    COLUMN_UNUSED,
};

struct snapshot_table {
    struct snapshot_words fields;
    uint64_t claimed_rows;
    enum column columns[SNAPSHOT_MOST_WORDS];
    size_t next_column;
    uint64_t row[COLUMN_UNUSED];
};

struct snapshot_tables {
    struct heapsnapshot *snapshot;
    char *error;
    struct snapshot_table nodes, edges;
    struct snapshot_words edge_types;
    enum snapshot_edge_kind edge_kinds[SNAPSHOT_MOST_WORDS];
    uint64_t total_bytes, total_edges;
    size_t text_bytes;
    size_t node_capacity, first_edge_capacity, edge_capacity, string_capacity, text_capacity;
};

bool tables_fail(struct snapshot_tables *tables, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
bool tables_parse_number(struct snapshot_tables *tables, const char *digits, size_t length, uint64_t *number);

/* Follows the header, and comes before the rest. */
bool tables_begin(struct snapshot_tables *tables);
/* `table` is `nodes` or `edges`. */
bool tables_add_number(struct snapshot_tables *tables, struct snapshot_table *table, const char *digits,
                       size_t length);
bool tables_add_string(struct snapshot_tables *tables, const char *text, size_t length);
bool tables_finish(struct snapshot_tables *tables);
