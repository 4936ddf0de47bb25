/* What the files that implement allocator.h share. */
#pragma once

#include "heap/allocator.h"

/* A longer list is spilled, so that a thread which only frees feeds those which only allocate. */
enum {
    LIST_LIMIT_BYTES = 48 * KIB
};

/* The first cell of a spilled list. Its second word chains the lists of a supply. */
struct spilled_list {
    void *link;
    uint64_t next_granule : 48;
    uint64_t room_bytes : 16;
};

static inline struct spilled_list *spilled_next(const struct spilled_list *list)
{
    return list->next_granule ? (void *)(space.base + ((size_t)list->next_granule << GRANULE_SHIFT)) : NULL;
}

static inline size_t bin_listed_bytes(const struct bin *bin)
{
    return LIST_LIMIT_BYTES - bin->list_room_bytes;
}

/* At least one. */
static inline uint16_t whole_cells(size_t bytes, size_t cell_bytes)
{
    return (uint16_t)(max_size(bytes / cell_bytes, 1) * cell_bytes);
}

/* The bin, set up if this is its first use. */
static inline struct bin *bin_open(struct allocator *allocator, unsigned kind, unsigned size_class)
{
    struct bin *bin = &allocator->bins[kind][size_class];
    if (UNLIKELY(!bin->cell_bytes)) {
        uint32_t cell_bytes = size_classes[size_class].cell_bytes;
        bin->cell_bytes = cell_bytes;
        bin->list_room_bytes = LIST_LIMIT_BYTES;
        bin->window_bytes = whole_cells(heap_settings.window_bytes, cell_bytes);
        /* The processor can fetch about this much at once without stalling. */
        bin->batch_bytes = whole_cells(heap_settings.window_bytes / 2, cell_bytes);
        for (; bin->group_bytes < 64 * GRANULE_BYTES; bin->group_bytes += cell_bytes)
            bin->group_cells |= UINT64_C(1) << (bin->group_bytes / GRANULE_BYTES);
        allocator->bins_in_use[kind] |= UINT64_C(1) << size_class;
    }
    return bin;
}

#define FOR_EACH_OPEN_BIN(allocator, kind, size_class)                                                       \
    for (unsigned(kind) = 0; (kind) < kinds.count; (kind)++)                                                 \
        for (uint64_t open_ = (allocator)->bins_in_use[kind], (size_class);                                  \
             open_ && ((size_class) = (uint64_t)__builtin_ctzll(open_), true); open_ &= open_ - 1)

/* Hands a list of unused cells, of at most LIST_LIMIT_BYTES, to the heap. */
void allocator_spill(struct allocator *allocator, unsigned kind, unsigned size_class, void *cells,
                     size_t bytes);

/* Moves a spilled list into a bin whose own is empty. False if there is none. */
bool bin_adopt_list(struct allocator *allocator, struct bin *bin, struct supply *supply);
