/* The entries of .debug_info, with only those attributes that say where code is and where it was inlined. */
#pragma once

#include "os/buffer.h"
#include "os/symbols/dwarf_reader.h"
#include "os/symbols/elf_sections.h"

struct dwarf_sections {
    struct elf_section entries, abbreviations, addresses, ranges, range_lists;
};

enum dwarf_tag {
    DWARF_END_OF_CHILDREN = 0,
    DWARF_COMPILE_UNIT = 0x11,
    DWARF_INLINED_CALL = 0x1D,
    DWARF_FUNCTION = 0x2E,
};

enum dwarf_field {
    DWARF_LOW_ADDRESS,
    DWARF_HIGH_ADDRESS,
    DWARF_RANGES,
    DWARF_CALL_FILE,
    DWARF_CALL_LINE,
    DWARF_LINES_OFFSET,
    DWARF_ADDRESSES_BASE,
    DWARF_RANGE_LISTS_BASE,
    DWARF_OTHER_FIELD,
};

enum dwarf_meaning {
    DWARF_ABSENT,
    DWARF_NUMBER,
    DWARF_ADDRESS,
    DWARF_INDEX, /* into the unit's table of addresses or of range lists */
};

struct dwarf_entry {
    uint64_t tag;
    bool has_children;
    uint8_t meanings[DWARF_OTHER_FIELD + 1];
    uint64_t values[DWARF_OTHER_FIELD + 1];
};

/* A walk through one unit. Too large for a small stack; all zero is ready for use. */
struct dwarf_walk {
    const struct dwarf_sections *sections;
    uint64_t unit_end;
    uint16_t version;
    uint8_t offset_bytes;
    struct dwarf_entry root, entry;
    struct buffer abbreviations, attributes;
    size_t abbreviation_count;
    uint64_t side_bytes; /* of abbreviations and range lists, read since the caller last cleared this */
    struct dwarf_reader reader, side_reader;
};

/* Reads the root of the unit at this position in the file. Even if it fails, `unit_end` lies further on. */
bool dwarf_walk_begin(struct dwarf_walk *walk, int file, const struct dwarf_sections *sections,
                      uint64_t position);

/* Reads the next into `entry`, parents before their children. */
bool dwarf_walk_next(struct dwarf_walk *walk);
