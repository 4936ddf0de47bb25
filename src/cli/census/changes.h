/* What differs between two censuses, which may be of different recordings. */
#pragma once

#include "cli/census/view.h"

struct side {
    const struct types *types;
    const struct census *census;
};

/* As text or JSON: the types that changed, the largest change first, whether up or down. */
void changes_print(struct side from, struct side to, struct view view);
