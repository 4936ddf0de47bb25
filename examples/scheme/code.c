#include "code.h"

#include "heap.h"

struct constants constants;

static void trace_constants(lgc_visitor *visitor, void *subject)
{
    struct constants *table = subject;
    lgc_visit(visitor, table->items, table->count);
}

void constants_start(void)
{
    if (!lgc_roots_add_callback(thread, "constants", trace_constants, &constants))
        fail("out of memory");
}

size_t add_constant(value constant)
{
    ARRAY_ADD(&constants, constant);
    return constants.count - 1;
}
