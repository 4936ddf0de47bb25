#include "heap/quota.h"

#include "heap/bin.h"

union free_detours free_detours;

/* Ends a list after at most `most_bytes`, which is at least one cell. Returns the rest. */
static void *split_list(void *list, size_t cell_bytes, size_t most_bytes, size_t *bytes)
{
    void **last = list;
    size_t first_bytes = cell_bytes;
    for (; *last && first_bytes + cell_bytes <= most_bytes; last = *last)
        first_bytes += cell_bytes;
    void *rest = *last;
    *last = NULL;
    *bytes = first_bytes;
    return rest;
}

void bin_cut(struct allocator *allocator, unsigned kind, unsigned size_class, size_t kept_bytes)
{
    struct bin *bin = &allocator->bins[kind][size_class];
    if (!bin->list) {
        size_t cut_bytes = excess((size_t)(bin->limit - bin->cursor), kept_bytes);
        bin->limit -= cut_bytes;
        bin->span->frontier -= (uint32_t)cut_bytes;
        allocator->unreported_bytes -= (ptrdiff_t)cut_bytes;
        return;
    }
    void *rest = bin->list;
    if (kept_bytes)
        rest = split_list(bin->list, bin->cell_bytes, kept_bytes, &kept_bytes);
    else
        bin->list = NULL;
    size_t cut_bytes = bin_listed_bytes(bin) - kept_bytes;
    bin->list_room_bytes += (uint32_t)cut_bytes;
    if (rest)
        allocator_spill(allocator, kind, size_class, rest, cut_bytes);
}

size_t batch_cut(struct allocator *allocator, void *batch, size_t kept_bytes)
{
    const struct span *span = span_of(batch);
    for (void *rest = split_list(batch, span->cell_bytes, kept_bytes, &kept_bytes); rest;) {
        void *piece = rest;
        size_t piece_bytes;
        rest = split_list(piece, span->cell_bytes, LIST_LIMIT_BYTES, &piece_bytes);
        allocator_spill(allocator, span->kind, span->size_class, piece, piece_bytes);
    }
    return kept_bytes;
}
