/* One thread's turn at an island: random steps and collections, and audits. */
#pragma once

#include "island.h"

/* The caller holds the island's lock. */
void visit(struct island *island, lgc_thread *thread, bool has_conservative_stack);
