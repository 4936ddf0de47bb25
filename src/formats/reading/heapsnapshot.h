/* Reads V8's .heapsnapshot, as lucidgc, Node and Chrome write it, in one pass.
 * Memory follows what the file holds, never what it claims. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    /* V8 has about 16 node types, and fewer of the other things that a header lists. */
    SNAPSHOT_MOST_WORDS = 64,
    SNAPSHOT_WORD_BYTES = 48,
    SNAPSHOT_ERROR_BYTES = 200,
};

struct snapshot_words {
    char words[SNAPSHOT_MOST_WORDS][SNAPSHOT_WORD_BYTES];
    size_t count;
};

struct snapshot_node {
    uint64_t bytes, id;
    uint32_t name; /* a string */
    uint32_t type; /* one of `node_types` */
};

enum snapshot_edge_kind {
    EDGE_NAMED,
    EDGE_INDEXED,
    EDGE_GUESS, /* a property whose name starts with "?" */
    EDGE_WEAK,
};

struct snapshot_edge {
    uint32_t to;
    uint32_t name; /* a string, or the index of an EDGE_INDEXED; unchecked for an EDGE_WEAK */
    enum snapshot_edge_kind kind;
};

/* Node 0 is the root. Every index is in range, and the sum of all sizes is below 2^63.
 * The edges of node N are [first_edge[N], first_edge[N + 1]). */
struct heapsnapshot {
    struct snapshot_node *nodes;
    uint32_t *first_edge;
    struct snapshot_edge *edges;
    size_t *string_offsets;
    char *text;
    uint32_t node_count, edge_count, string_count;
    struct snapshot_words node_types;
};

/* Calls `on_progress` with the bytes read so far. On failure nothing is left to free, and `error` holds a
 * phrase that follows the file's name, such as "is cut off after 512 bytes". */
bool heapsnapshot_read(struct heapsnapshot *snapshot, int descriptor, void (*on_progress)(uint64_t bytes),
                       char error[SNAPSHOT_ERROR_BYTES]);
void heapsnapshot_free(struct heapsnapshot *snapshot);

/* Any bytes but zero. */
static inline const char *heapsnapshot_string(const struct heapsnapshot *snapshot, uint32_t index)
{
    return snapshot->text + snapshot->string_offsets[index];
}
