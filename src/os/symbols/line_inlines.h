/* For inlined code the line table has the callee's line, often in a library's header. This finds the line of
 * the call in the function that the code is part of. A unit's entries are read once, when first asked about.
 */
#pragma once

#include "os/symbols/dwarf_entries.h"
#include "os/symbols/line_program.h"

/* All zero is empty. */
struct line_inlines {
    struct dwarf_sections sections;
    struct buffer units, calls;
    size_t unit_count, call_count;
    uint64_t range_bytes_left;
};

void line_inlines_build(struct line_inlines *inlines, int file, struct dwarf_walk *walk);
void line_inlines_free(struct line_inlines *inlines);

/* Changes the file and line of `row` if its address is in inlined code. The unit is known by the offset of
 * its part of .debug_line. */
void line_inlines_find_call(struct line_inlines *inlines, int file, uint64_t lines_offset,
                            struct dwarf_walk *walk, struct line_row *row);
