#include "heap/kind.h"

#include "os/output.h"

struct kind_table kinds;

unsigned kind_add(struct kind kind)
{
    if (kinds.count == KIND_LIMIT)
        os_fatal("too many object kinds; the limit is %d", KIND_LIMIT);
    kind.cleared |= kind.layout || kind.layout_adds_size;
    kinds.entries[kinds.count] = kind;
    return kinds.count++;
}
