/* Finds the source line of an address. One pass over a file's line table notes where its programs can be
 * resumed, so that a search runs only a short slice of one. */
#pragma once

#include "os/buffer.h"
#include "os/symbols/line_files.h"
#include "os/symbols/line_inlines.h"

/* All zero is empty. */
struct line_index {
    uint64_t position, bytes; /* of .debug_line */
    struct line_texts texts;
    struct buffer slices; /* by address */
    size_t slice_count;
    struct line_inlines inlines;
};

/* Too large for a small stack. */
struct line_search {
    struct dwarf_reader reader;
    struct line_unit unit;
    struct dwarf_walk walk;
    char path[PATH_MAX];
};

/* It stays empty if the file has no line table, or a compressed one. */
void line_index_build(struct line_index *index, int file, struct line_search *search);
void line_index_free(struct line_index *index);

/* For an address as the file has it. Returns zero, or the line, with its file in search->path. */
unsigned line_index_find(struct line_index *index, int file, uint64_t address, struct line_search *search);
