/* The paths of a unit's source files. */
#pragma once

#include "os/symbols/line_program.h"

#include <limits.h>

/* Where .debug_line_str and .debug_str begin in the file, or zero. */
struct line_texts {
    uint64_t line_strings_position, strings_position;
};

/* Before DWARF 5 the table lacks the folder in which the compiler ran, so the path may be relative to that.
 * It uses the reader up. */
bool line_file_path(struct dwarf_reader *reader, const struct line_unit *unit, const struct line_texts *texts,
                    uint64_t number, char path[PATH_MAX]);
