/* The GC_ environment variables. Setuid programs ignore them. */
#pragma once

#include "os/compiler.h"

#include <stdbool.h>

/* Those that no function can set. Fixed at start-up. */
struct environment {
    bool prints_statistics;
    bool prints_address_map;
    bool dumps_regularly;
    bool loops_on_abort;
    bool aborts_on_leak;
    bool delays_free;
    bool ignores_gcj_types;
    bool enables_incremental;
    bool disables_incremental;
};

INTERNAL struct environment environment;

/* Before the engine starts, so that LUCIDGC_OPTIONS wins. */
void environment_read(void);

/* Once there is a heap. */
void environment_apply(void);
