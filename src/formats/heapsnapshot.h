/* Writes V8's .heapsnapshot. The format lists all nodes and then all edges; so that the graph is walked only
 * once, the edges gather in a second file. Nothing here calls malloc. */
#pragma once

#include "formats/bytes.h"
#include "os/private_file.h"

/* Places in the format's lists of types. */
enum snapshot_node_type {
    SNAPSHOT_OBJECT = 3,
    SNAPSHOT_SYNTHETIC = 9,
};

enum snapshot_edge_type {
    SNAPSHOT_ELEMENT = 1, /* it has an index, and the others a string */
    SNAPSHOT_PROPERTY = 2,
    SNAPSHOT_INTERNAL = 3,
    SNAPSHOT_WEAK = 6,
};

enum {
    /* Enough to make the cost of a system call small beside that of its copying. */
    SNAPSHOT_PIECE_BYTES = 64 * 1024
};

struct snapshot_list {
    struct os_private_file file;
    size_t count;
    size_t piece_bytes;
    char piece[SNAPSHOT_PIECE_BYTES];
};

/* It is large, and starts as zeros. After an error it takes everything and writes nothing. */
struct snapshot {
    int error;
    uint64_t counts_offset;
    size_t first_own_edge;
    uint32_t string_count;
    struct bytes strings;
    struct snapshot_list nodes, edges;
};

/* These two return 0 or the error number. The file appears at its path only once it is whole. */
int snapshot_begin(struct snapshot *snapshot, const char *path, const char *title);
int snapshot_finish(struct snapshot *snapshot);
void snapshot_free(struct snapshot *snapshot);

/* Takes any bytes, and returns the string's number. */
uint32_t snapshot_add_string(struct snapshot *snapshot, const char *text);

/* A node's edges come first, and then the node. Nodes are numbered from 0, which is the root. */
void snapshot_add_edge(struct snapshot *snapshot, enum snapshot_edge_type type, size_t string_or_index,
                       size_t node);
void snapshot_add_node(struct snapshot *snapshot, enum snapshot_node_type type, uint32_t string,
                       size_t bytes);
