/* Heap dumps on request. It needs the collector lock. */
#pragma once

#include <lucidgc/base.h>

/* Stores the path that it has written, of at most PATH_MAX bytes, unless `path` is NULL. */
bool dump_write(const char *name, char *path, lgc_error *error);
