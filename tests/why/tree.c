/* Prints the index of the immediate dominator of each node of the dump on standard input, or -1. */
#include "cli/why/dominators.h"
#include "cli/why/progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(void)
{
    struct heapsnapshot snapshot;
    char error[SNAPSHOT_ERROR_BYTES];
    if (!heapsnapshot_read(&snapshot, STDIN_FILENO, progress_reach, error)) {
        fprintf(stderr, "the dump %s\n", error);
        return EXIT_FAILURE;
    }
    struct dominators tree = dominators_find(&snapshot);
    for (uint32_t node = 0; node < snapshot.node_count; node++)
        printf("%ld\n", tree.parent[node] == NO_NODE ? -1 : (long)tree.parent[node]);
    dominators_free(&tree);
    heapsnapshot_free(&snapshot);
    return EXIT_SUCCESS;
}
