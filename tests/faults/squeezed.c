/* Usage: squeezed MEGABYTES NODE_BYTES
 * Keeps so much alive, replaces it twice over, and prints its peak resident memory in bytes. */
#include "graph.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

enum {
    NODES = 16
};

int main(int count, char **arguments)
{
    expect(count == 3, "there are two arguments");
    size_t live_bytes = strtoul(arguments[1], NULL, 10) * MIB;
    size_t node_bytes = strtoul(arguments[2], NULL, 10);
    size_t lists = live_bytes / node_bytes / NODES;
    door_start();
    struct graph graph;
    /* Through Boehm's door an object takes a byte more than it asks for. */
    graph_begin(&graph, lists, NODES, door_is_precise ? node_bytes : node_bytes - sizeof(void *));
    graph_renew(&graph, 2 * lists);
    graph_end(&graph);
    expect(!refusals, "every allocation succeeds");
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%zu\n", (size_t)usage.ru_maxrss * KIB);
    return 0;
}
