/* A warning procedure that keeps what it is told. */
#pragma once

#include <stddef.h>

struct warnings {
    size_t count;
    char last[512];
};

const struct warnings *record_warnings(void);
