/* The stretches of code that an entry covers. */
#pragma once

#include "os/symbols/dwarf_entries.h"

typedef void dwarf_range_visitor(uint64_t start, uint64_t end, void *context);

/* For the walk's current entry. Addresses are as the file has them. */
void dwarf_visit_ranges(struct dwarf_walk *walk, dwarf_range_visitor *visit, void *context);

/* Whether the current entry is of code that the linker has left out. */
bool dwarf_is_discarded(struct dwarf_walk *walk);
