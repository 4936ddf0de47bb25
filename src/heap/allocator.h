/* A thread's own supply of cells.
 *
 * The inline functions may be interrupted at any instruction by a collection, which keeps every cell
 * that it finds in the bins. The others must run where the thread cannot be stopped. */
#pragma once

#include "heap/heap.h"
#include "os/cpu.h"

#include <string.h>

/* Cells of one kind and size class. All zero is empty.
 * If the kind is cleared, so are the window and the listed cells, but for their links.
 * Only its owner touches it, or the collector while the owner is stopped. */
struct bin {
    /* The window: free cells side by side, handed out by bumping the cursor. */
    char *cursor;
    char *limit;
    uint32_t cell_bytes;
    /* Scattered and explicitly freed cells, linked by their first word, and how many more bytes may join
     * them. */
    uint32_t list_room_bytes;
    void *list;
    /* Where the next window comes from: the run of free cells from its frontier up to `run_end`. */
    struct span *span;
    uint32_t run_end;
    uint32_t span_end;
    uint16_t window_bytes;
    uint16_t batch_bytes;
    /* Of 64 mark bytes that begin at a cell: which belong to cells, and the size of those cells together. */
    uint32_t group_bytes;
    uint64_t group_cells;
} CACHE_ALIGNED;

/* A power of two, so that a bin is found by shifting. */
enum {
    BINS_PER_KIND = 64
};

struct allocator {
    /* Not yet added to the heap's count. Cells count as allocated when they enter a bin,
     * and are taken off again if they leave it unused. */
    ptrdiff_t unreported_bytes;
    size_t freed_bytes;
    size_t reported_freed_bytes;
    size_t own_bytes; /* what it has added to the heap's count, and its thread's other objects */
    uint64_t bins_in_use[KIND_LIMIT];
    struct bin bins[KIND_LIMIT][BINS_PER_KIND];
    size_t quota_bytes[KIND_LIMIT][BINS_PER_KIND]; /* see heap/quota.h */
};

/* Stores the next cell in *cell, or returns false if the bin needs refilling.
 * Each call fetches a line of the next window, so that those misses overlap the program's own work. */
ALWAYS_INLINE bool bin_take(struct bin *bin, void **cell)
{
    char *taken = bin->cursor;
    if (LIKELY(taken != bin->limit)) {
        bin->cursor = taken + bin->cell_bytes;
    } else {
        taken = bin->list;
        if (!taken)
            return false;
        bin->list = *(void **)taken;
        SIGNAL_FENCE();
        *(void **)taken = NULL;
        bin->list_room_bytes += bin->cell_bytes;
    }
    __builtin_prefetch(taken + WINDOW_BYTES);
    /* Once out of the bin, only this register keeps the cell alive. */
    __asm__ volatile("" : "+r"(taken) : : "memory");
    *cell = taken;
    return true;
}

enum {
    LARGEST_CLEARED_INLINE_BYTES = 128
};

/* Makes a small object's cell the next in its bin's list, or returns false if there is no room. */
ALWAYS_INLINE bool allocator_try_free(struct allocator *allocator, const struct span *span, char *cell)
{
    struct bin *bin = &allocator->bins[span->kind][span->size_class];
    size_t bytes = span->cell_bytes;
    /* Also true of a free block, whose size is zero. */
    if (UNLIKELY(bytes - 1 >= bin->list_room_bytes))
        return false;
    bin->list_room_bytes -= (uint32_t)bytes;
    allocator->freed_bytes += bytes;
    if (span->cleared && bytes > LARGEST_CLEARED_INLINE_BYTES)
        memset(cell, 0, bytes);
    else if (span->cleared)
        cpu_clear_vectors(cell + GRANULE_BYTES, cell + bytes);
    cpu_store_word_and_zero(cell, (uintptr_t)bin->list);
    SIGNAL_FENCE();
    bin->list = cell;
    return true;
}

/* Refills the bin and takes a cell from it; NULL if the heap is full. */
void *allocator_refill(struct allocator *allocator, unsigned kind, unsigned size_class);

/* About a kilobyte of new objects, linked by their first word; NULL if the heap is full. */
void *allocator_take_batch(struct allocator *allocator, unsigned kind, unsigned size_class);

/* Frees any object. */
void allocator_free(struct allocator *allocator, char *cell);

/* Hands everything to other threads, and leaves the allocator empty. */
void allocator_retire(struct allocator *allocator);

/* Bytes ever allocated and explicitly freed: exact for this allocator's thread, which must be the
 * caller, and as last reported for the others. Neither ever falls. `allocator` may be NULL. */
size_t allocator_total_bytes(const struct allocator *allocator);
size_t allocator_total_freed_bytes(const struct allocator *allocator);

/* Bytes ever allocated by its thread, which is the caller or stopped. */
size_t allocator_own_bytes(const struct allocator *allocator);

/* Adds the allocator's counts to the heap's. Needs the heap lock. */
void allocator_report(struct allocator *allocator);

/* Before marking. Cells that hold no object must be neither scanned nor taken for dead objects,
 * so they are either kept for their stopped owner or, where no thread is using them, given up. */
void allocator_keep_cells(struct allocator *allocator);
void allocator_give_up_cells(struct allocator *allocator);

/* Instead of that, for a thread that a fork has caught while it may have been linking free cells. */
void allocator_abandon_refill(struct allocator *allocator);
void allocator_give_up_spilled_cells(void);

/* If the program is to run on before marking ends: the kept cells become marked objects like any other. */
void allocator_release_kept_cells(struct allocator *allocator);

/* Before sweeping, which hands all spans out afresh. Needs the heap lock. */
void allocator_forget_spans(struct allocator *allocator);
