#include "api/dump.h"

#include "api/calls.h"

bool dump_write(const char *name, char *path, lgc_error *error)
{
    (void)path;
    return refuse_call(error, "cannot write %s", name);
}
