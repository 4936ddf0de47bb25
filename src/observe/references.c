#include "observe/references.h"

bool references_count(const struct cycle_record *cycle)
{
    (void)cycle;
    return false;
}

struct references_record references_last(void)
{
    return (struct references_record){0};
}
