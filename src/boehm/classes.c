#include "boehm/classes.h"

#include "heap/space.h"
#include "trace/classes.h"

#include <stdio.h>

static object_class class_of_cell(const void *cell)
{
    char name[64];
    (void)snprintf(name, sizeof name, "kind %u, %zu bytes", span_of(cell)->kind, span_of(cell)->cell_bytes);
    return class_named(name);
}

void classes_start(void)
{
    class_of = class_of_cell;
}
