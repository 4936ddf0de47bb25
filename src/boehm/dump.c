/* The collector's state as text, for a person with a debugger. */
#include "boehm/allocation.h"
#include "trace/finalizers.h"
#include "trace/links.h"
#include "trace/roots.h"

static void print_root(const char *start, const char *end, void *origin)
{
    GC_printf("  %p to %p, %s\n", (const void *)start, (const void *)end, (const char *)origin);
}

static size_t count_objects(const struct span *span)
{
    size_t count = 0;
    FOR_EACH_CELL (cell, span)
        count += cell_is_allocated(span, cell);
    return count;
}

void GC_dump_regions(void)
{
    collector_lock();
    GC_printf("Spans (start, kind, cell bytes, cells in use, cells):\n");
    FOR_EACH_SPAN (span)
        GC_printf("  %p %u %zu %zu %u\n", (void *)span_start(span), span->kind, span->cell_bytes,
                  count_objects(span), span_cells(span));
    collector_unlock();
}

void GC_dump_named(const char *name)
{
    collector_lock();
    if (name)
        GC_printf("lucidgc dump: %s\n", name);
    else
        GC_printf("lucidgc dump: after collection %lu\n", GC_gc_no);
    GC_printf("Heap: %zu bytes from %p, %zu free, %zu given back\n", GC_get_heap_size(), (void *)space.base,
              GC_get_free_bytes(), GC_get_unmapped_bytes());
    GC_printf("Roots:\n");
    roots_visit_static_data(print_root, "static data");
    roots_visit_registered(print_root, "registered");
    GC_dump_regions();
    collector_unlock();
}

void GC_dump(void)
{
    GC_dump_named(NULL);
}

static void print_links(const char *title, const struct address_map *links)
{
    const struct link *all = links->entries.data;
    GC_printf("%s links (link, object):\n", title);
    for (uint32_t i = 0; i < links->count; i++)
        GC_printf("  %p %p\n", all[i].entry.key, all[i].target);
}

void GC_dump_finalization(void)
{
    collector_lock();
    print_links("Short", &short_links);
    print_links("Long", &long_links);
    const struct finalizer *all = finalizers.registered.entries.data;
    GC_printf("Objects with finalizers:\n");
    for (uint32_t i = 0; i < finalizers.registered.count; i++)
        GC_printf("  %p\n", all[i].entry.key);
    collector_unlock();
}

/* Other threads' cells cannot be read while they run. */
void GC_print_free_list(int kind, size_t granules)
{
    if (granules > LARGEST_SMALL_BYTES / GRANULE_BYTES)
        return;
    const struct bin *bin =
        &door_enter()->allocator.bins[kind_checked(kind)][size_class_of(granules * GRANULE_BYTES)];
    for (const char *cell = bin->cursor; cell != bin->limit; cell += bin->cell_bytes)
        GC_printf("Free cell at %p\n", (const void *)cell);
    for (void *cell = bin->list; cell; cell = GC_NEXT(cell))
        GC_printf("Free cell at %p\n", cell);
}
