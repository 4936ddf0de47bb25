#include "trace/graph.h"

#include "trace/mutator.h"

#include <stdio.h>

void graph_name_thread(struct graph_visitor *visitor, enum root_kind kind, const struct mutator *mutator)
{
    char given[OS_THREAD_NAME_BYTES];
    char name[sizeof "thread 2147483647 ()" + sizeof given];
    os_thread_name(mutator->thread.id, given);
    (void)snprintf(name, sizeof name, given[0] ? "thread %d (%s)" : "thread %d", mutator->thread.id, given);
    visitor->root(visitor, kind, name);
}
