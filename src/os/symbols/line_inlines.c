#include "os/symbols/line_inlines.h"

#include "os/symbols/dwarf_ranges.h"

/* Any number of units can name one table of abbreviations, and any number of entries one list of ranges. So
 * time and memory would grow as the square of the file's size, were it not for these. */
enum {
    /* Tools that pack debug information let many small units share a table. */
    ABBREVIATION_BYTES_PER_BYTE = 64,
    /* Compilers give each call a list of its own. */
    RANGE_BYTES_PER_BYTE = 4,
};

struct unit {
    uint64_t lines_offset, position;
    bool is_read;
    size_t first_call, end_call;
};

/* One stretch of a call that no other inlined call contains. */
struct call {
    uint64_t start, end;
    uint32_t file, line;
};

struct gathering {
    struct line_inlines *inlines;
    const struct dwarf_entry *entry;
};

void line_inlines_build(struct line_inlines *inlines, int file, struct dwarf_walk *walk)
{
    inlines->sections = (struct dwarf_sections){
        elf_section_named(file, ".debug_info"), elf_section_named(file, ".debug_abbrev"),
        elf_section_named(file, ".debug_addr"), elf_section_named(file, ".debug_ranges"),
        elf_section_named(file, ".debug_rnglists")};
    struct elf_section entries = inlines->sections.entries;
    uint64_t most_bytes =
        ABBREVIATION_BYTES_PER_BYTE * (entries.bytes + inlines->sections.abbreviations.bytes);
    inlines->range_bytes_left =
        RANGE_BYTES_PER_BYTE * (inlines->sections.ranges.bytes + inlines->sections.range_lists.bytes);
    walk->side_bytes = 0;
    for (uint64_t at = entries.position;
         at < entries.position + entries.bytes && walk->side_bytes <= most_bytes; at = walk->unit_end)
        if (dwarf_walk_begin(walk, file, &inlines->sections, at) && walk->root.tag == DWARF_COMPILE_UNIT &&
            walk->root.meanings[DWARF_LINES_OFFSET] &&
            buffer_reserve(&inlines->units, (inlines->unit_count + 1) * sizeof(struct unit)))
            ((struct unit *)inlines->units.data)[inlines->unit_count++] =
                (struct unit){.lines_offset = walk->root.values[DWARF_LINES_OFFSET], .position = at};
}

void line_inlines_free(struct line_inlines *inlines)
{
    buffer_free(&inlines->units);
    buffer_free(&inlines->calls);
    *inlines = (struct line_inlines){0};
}

static void add_call(uint64_t start, uint64_t end, void *context)
{
    const struct gathering *gathering = context;
    struct line_inlines *inlines = gathering->inlines;
    const uint64_t *values = gathering->entry->values;
    if (start < end && !dwarf_is_discarded_address(start) && values[DWARF_CALL_LINE] &&
        buffer_reserve(&inlines->calls, (inlines->call_count + 1) * sizeof(struct call)))
        ((struct call *)inlines->calls.data)[inlines->call_count++] =
            (struct call){start, end, (uint32_t)values[DWARF_CALL_FILE], (uint32_t)values[DWARF_CALL_LINE]};
}

static void gather_calls(struct line_inlines *inlines, struct dwarf_walk *walk)
{
    const struct dwarf_entry *entry = &walk->entry;
    struct gathering gathering = {inlines, entry};
    /* How deep the walk is inside an entry whose children do not count. */
    size_t ignored_depth = 0;
    walk->side_bytes = 0;
    while (walk->side_bytes <= inlines->range_bytes_left && dwarf_walk_next(walk)) {
        if (ignored_depth) {
            ignored_depth += entry->has_children;
            ignored_depth -= entry->tag == DWARF_END_OF_CHILDREN;
        } else if (entry->tag == DWARF_INLINED_CALL) {
            dwarf_visit_ranges(walk, add_call, &gathering);
            ignored_depth = entry->has_children;
        } else if (entry->tag == DWARF_FUNCTION && dwarf_is_discarded(walk)) {
            ignored_depth = entry->has_children;
        }
    }
    inlines->range_bytes_left = excess(inlines->range_bytes_left, walk->side_bytes);
}

static void read_unit(struct line_inlines *inlines, struct unit *unit, int file, struct dwarf_walk *walk)
{
    unit->is_read = true;
    unit->first_call = inlines->call_count;
    if (dwarf_walk_begin(walk, file, &inlines->sections, unit->position))
        gather_calls(inlines, walk);
    unit->end_call = inlines->call_count;
}

static struct unit *unit_for(const struct line_inlines *inlines, uint64_t lines_offset)
{
    struct unit *units = inlines->units.data;
    for (size_t i = 0; i < inlines->unit_count; i++)
        if (units[i].lines_offset == lines_offset)
            return &units[i];
    return NULL;
}

void line_inlines_find_call(struct line_inlines *inlines, int file, uint64_t lines_offset,
                            struct dwarf_walk *walk, struct line_row *row)
{
    struct unit *unit = unit_for(inlines, lines_offset);
    if (!unit)
        return;
    if (!unit->is_read)
        read_unit(inlines, unit, file, walk);
    const struct call *calls = inlines->calls.data;
    for (size_t i = unit->first_call; i < unit->end_call; i++) {
        if (row->address >= calls[i].start && row->address < calls[i].end) {
            row->file = calls[i].file;
            row->line = calls[i].line;
            return;
        }
    }
}
