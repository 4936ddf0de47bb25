#include "os/symbols/dwarf_ranges.h"

#include "os/symbols/elf_image.h"

/* In place of a start in .debug_ranges: a base follows. */
#define NEW_BASE UINT64_MAX

enum range_kind {
    RANGE_BASE_INDEX = 1,
    RANGE_INDEX_TO_INDEX = 2,
    RANGE_INDEX_AND_LENGTH = 3,
    RANGE_OFFSETS = 4,
    RANGE_BASE = 5,
    RANGE_START_TO_END = 6,
    RANGE_START_AND_LENGTH = 7,
};

static uint64_t table_entry(const struct dwarf_walk *walk, uint64_t table_position, uint64_t index,
                            size_t bytes)
{
    uint64_t value = 0;
    return elf_read(walk->reader.file, table_position + index * bytes, &value, bytes) ? value : 0;
}

static uint64_t address_at(const struct dwarf_walk *walk, uint64_t index)
{
    uint64_t table_position = walk->sections->addresses.position + walk->root.values[DWARF_ADDRESSES_BASE];
    return table_entry(walk, table_position, index, sizeof(uint64_t));
}

static uint64_t address_in(const struct dwarf_walk *walk, const struct dwarf_entry *entry,
                           enum dwarf_field field)
{
    return entry->meanings[field] == DWARF_INDEX ? address_at(walk, entry->values[field])
                                                 : entry->values[field];
}

static uint64_t read_address(struct dwarf_walk *walk, bool is_index)
{
    return is_index ? address_at(walk, dwarf_read_unsigned(&walk->side_reader))
                    : dwarf_read_fixed(&walk->side_reader, sizeof(uint64_t));
}

static void visit_pairs(struct dwarf_walk *walk, uint64_t base, dwarf_range_visitor *visit, void *context)
{
    for (;;) {
        uint64_t start = read_address(walk, false), end = read_address(walk, false);
        if ((!start && !end) || walk->side_reader.has_failed)
            return;
        if (start == NEW_BASE)
            base = end;
        else
            visit(base + start, base + end, context);
    }
}

static void visit_list(struct dwarf_walk *walk, uint64_t base, dwarf_range_visitor *visit, void *context)
{
    struct dwarf_reader *reader = &walk->side_reader;
    while (!reader->has_failed) {
        uint64_t start;
        uint8_t kind = dwarf_read_byte(reader);
        switch (kind) {
        case RANGE_BASE_INDEX:
        case RANGE_BASE:
            base = read_address(walk, kind == RANGE_BASE_INDEX);
            break;
        case RANGE_INDEX_TO_INDEX:
        case RANGE_START_TO_END:
            start = read_address(walk, kind == RANGE_INDEX_TO_INDEX);
            visit(start, read_address(walk, kind == RANGE_INDEX_TO_INDEX), context);
            break;
        case RANGE_INDEX_AND_LENGTH:
        case RANGE_START_AND_LENGTH:
            start = read_address(walk, kind == RANGE_INDEX_AND_LENGTH);
            visit(start, start + dwarf_read_unsigned(reader), context);
            break;
        case RANGE_OFFSETS:
            start = base + dwarf_read_unsigned(reader);
            visit(start, base + dwarf_read_unsigned(reader), context);
            break;
        default:
            return;
        }
    }
}

static uint64_t list_position(const struct dwarf_walk *walk)
{
    uint64_t value = walk->entry.values[DWARF_RANGES];
    if (walk->version < 5)
        return walk->sections->ranges.position + value;
    if (walk->entry.meanings[DWARF_RANGES] != DWARF_INDEX)
        return walk->sections->range_lists.position + value;
    uint64_t table_position =
        walk->sections->range_lists.position + walk->root.values[DWARF_RANGE_LISTS_BASE];
    return table_position + table_entry(walk, table_position, value, walk->offset_bytes);
}

void dwarf_visit_ranges(struct dwarf_walk *walk, dwarf_range_visitor *visit, void *context)
{
    const struct dwarf_entry *entry = &walk->entry;
    if (entry->meanings[DWARF_RANGES]) {
        uint64_t position = walk->side_reader.position = list_position(walk);
        uint64_t base = address_in(walk, &walk->root, DWARF_LOW_ADDRESS);
        (walk->version < 5 ? visit_pairs : visit_list)(walk, base, visit, context);
        walk->side_bytes += walk->side_reader.position - position;
    } else if (entry->meanings[DWARF_HIGH_ADDRESS]) {
        uint64_t start = address_in(walk, entry, DWARF_LOW_ADDRESS);
        bool is_length = entry->meanings[DWARF_HIGH_ADDRESS] == DWARF_NUMBER;
        visit(start, (is_length ? start : 0) + address_in(walk, entry, DWARF_HIGH_ADDRESS), context);
    }
}

bool dwarf_is_discarded(struct dwarf_walk *walk)
{
    return walk->entry.meanings[DWARF_LOW_ADDRESS] &&
           dwarf_is_discarded_address(address_in(walk, &walk->entry, DWARF_LOW_ADDRESS));
}
