#include "os/symbols/line_index.h"

#include "os/symbols/elf_sections.h"

enum {
    /* A slice takes some microseconds to run, and long sequences have an index of 2% of their size. */
    SLICE_BYTES = 2048
};

/* `row` is what the program has just put out when it has come to `position`. */
struct slice {
    struct line_row row;
    uint64_t end_address;
    uint64_t unit_position, position;
};

static bool add_slice(struct line_index *index, const struct slice *slice)
{
    if (slice->row.address >= slice->end_address)
        return true;
    if (!buffer_reserve(&index->slices, (index->slice_count + 1) * sizeof *slice))
        return false;
    ((struct slice *)index->slices.data)[index->slice_count++] = *slice;
    return true;
}

/* Returns whether another may follow. */
static bool add_sequence(struct line_index *index, struct line_search *search, uint64_t unit_position)
{
    struct dwarf_reader *reader = &search->reader;
    struct line_row row = LINE_FIRST_ROW;
    enum line_step step = line_program_step(reader, &search->unit, &row);
    bool is_discarded = dwarf_is_discarded_address(row.address);
    struct slice slice = {row, 0, unit_position, reader->position};
    while (step == LINE_ROW) {
        step = line_program_step(reader, &search->unit, &row);
        if (is_discarded || (step == LINE_ROW && reader->position - slice.position < SLICE_BYTES))
            continue;
        slice.end_address = row.address;
        if (!add_slice(index, &slice))
            return false;
        slice = (struct slice){row, 0, unit_position, reader->position};
    }
    return step == LINE_SEQUENCE_END;
}

static void sift_down(struct slice *slices, size_t parent, size_t count)
{
    struct slice moved = slices[parent];
    for (size_t child; (child = 2 * parent + 1) < count; parent = child) {
        child += child + 1 < count && slices[child + 1].row.address > slices[child].row.address;
        if (slices[child].row.address <= moved.row.address)
            break;
        slices[parent] = slices[child];
    }
    slices[parent] = moved;
}

/* qsort calls malloc. */
static void sort_slices(struct slice *slices, size_t count)
{
    for (size_t parent = count / 2; parent-- > 0;)
        sift_down(slices, parent, count);
    while (count-- > 1) {
        struct slice last = slices[0];
        slices[0] = slices[count];
        slices[count] = last;
        sift_down(slices, 0, count);
    }
}

void line_index_build(struct line_index *index, int file, struct line_search *search)
{
    struct elf_section lines = elf_section_named(file, ".debug_line");
    if (!lines.bytes)
        return;
    index->position = lines.position;
    index->bytes = lines.bytes;
    index->texts = (struct line_texts){elf_section_named(file, ".debug_line_str").position,
                                       elf_section_named(file, ".debug_str").position};
    struct dwarf_reader *reader = &search->reader;
    dwarf_reader_start(reader, file, lines.position, lines.bytes);
    for (; reader->position < reader->end && !reader->has_failed; reader->position = search->unit.end) {
        uint64_t unit_position = reader->position;
        if (!line_unit_read(reader, &search->unit))
            continue;
        reader->position = search->unit.program_position;
        while (add_sequence(index, search, unit_position))
            continue;
    }
    sort_slices(index->slices.data, index->slice_count);
    if (index->slice_count)
        line_inlines_build(&index->inlines, file, &search->walk);
}

void line_index_free(struct line_index *index)
{
    buffer_free(&index->slices);
    line_inlines_free(&index->inlines);
    *index = (struct line_index){0};
}

static const struct slice *slice_around(const struct line_index *index, uint64_t address)
{
    const struct slice *slices = index->slices.data;
    size_t low = 0, high = index->slice_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (slices[middle].row.address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low && address < slices[low - 1].end_address ? &slices[low - 1] : NULL;
}

unsigned line_index_find(struct line_index *index, int file, uint64_t address, struct line_search *search)
{
    const struct slice *slice = slice_around(index, address);
    if (!slice)
        return 0;
    struct dwarf_reader *reader = &search->reader;
    dwarf_reader_start(reader, file, index->position, index->bytes);
    reader->position = slice->unit_position;
    if (!line_unit_read(reader, &search->unit))
        return 0;
    reader->position = slice->position;
    struct line_row row = slice->row, next = row;
    while (line_program_step(reader, &search->unit, &next) == LINE_ROW && next.address <= address)
        row = next;
    row.address = address;
    line_inlines_find_call(&index->inlines, file, slice->unit_position - index->position, &search->walk,
                           &row);
    return line_file_path(reader, &search->unit, &index->texts, row.file, search->path) ? row.line : 0;
}
