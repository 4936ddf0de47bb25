#include "heap/free_entries.h"

#include "heap/bin.h"

#include <lucidgc/objects.h>

const struct gap_keeper *gap_keeper;

void free_entries_add(struct free_entry_list *list, struct free_entries entries)
{
    if (!entries.count || !entries.size_bytes)
        return;
    if (buffer_reserve(&list->entries, (list->count + 1) * sizeof entries))
        ((struct free_entries *)list->entries.data)[list->count++] = entries;
    else
        list->is_incomplete = true;
}

static void list_supply(struct free_entry_list *list, const struct supply *supply, unsigned kind,
                        size_t cell_bytes)
{
    size_t count = 0;
    for (uint32_t block = supply->first_partial_block; block; block = space.spans[block].next_block)
        count += space.spans[block].free_cells;
    for (const struct spilled_list *each = supply->spilled; each; each = spilled_next(each))
        count += (LIST_LIMIT_BYTES - each->room_bytes) / cell_bytes;
    free_entries_add(list, (struct free_entries){FREE_CELLS, kind, cell_bytes, count});
}

static void list_cells(struct free_entry_list *list)
{
    for (unsigned kind = 0; kind < kinds.count; kind++) {
        for (unsigned size_class = 0; size_class < SIZE_CLASS_COUNT; size_class++) {
            const struct supply *supply = &heap.supplies[kind][size_class];
            if (supply->first_partial_block || supply->spilled)
                list_supply(list, supply, kind, size_classes[size_class].cell_bytes);
        }
    }
    list->small_count += heap.partial_free_cells + heap.spilled_cells;
}

void free_entries_list(struct free_entry_list *list)
{
    *list = (struct free_entry_list){.entries = list->entries, .large_count = large_area.run_count};
    if (gap_keeper)
        gap_keeper->list(list);
    else
        list_cells(list);
    size_t free_blocks = excess(block_counts.capacity, block_counts.used);
    free_entries_add(list, (struct free_entries){FREE_BLOCKS, 0, free_blocks * BLOCK_BYTES, 1});
    list->small_count += free_blocks != 0;
    for (uint32_t run = large_area.first_run; run; run = space.spans[run].next_block)
        free_entries_add(list, (struct free_entries){FREE_LARGE_RUN, 0,
                                                     (size_t)space.spans[run].frontier * BLOCK_BYTES, 1});
}

size_t free_entries_room_for(size_t bytes)
{
    if (gap_keeper)
        return bytes <= LGC_LARGEST_INLINE_BYTES ? bytes : round_up(bytes, BLOCK_BYTES);
    bytes += heap_settings.padding_bytes;
    return bytes <= LARGEST_SMALL_BYTES ? size_classes[size_class_of(bytes)].cell_bytes
                                        : round_up(bytes, BLOCK_BYTES);
}
