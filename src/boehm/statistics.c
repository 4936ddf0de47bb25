#include "boehm/statistics.h"

#include "boehm/door.h"
#include "os/clock.h"

/* Written under the collector lock, and read without it. */
static struct {
    /* As of the last cycle. */
    size_t allocated_bytes;
    size_t freed_bytes;
    size_t reclaimed_bytes;
    size_t earlier_reclaimed_bytes;

    /* What the program says that it has allocated and freed from lists of its own. */
    size_t declared_allocated_bytes;
    size_t declared_freed_bytes;

    bool timing;
    uint64_t cycles_ns;
} totals;

static const struct allocator *own_allocator(void)
{
    return current_mutator ? &current_mutator->allocator : NULL;
}

static size_t total_freed_bytes(void)
{
    return allocator_total_freed_bytes(own_allocator()) + totals.declared_freed_bytes;
}

void statistics_note_cycle(const struct cycle_record *cycle)
{
    totals.allocated_bytes = GC_get_total_bytes();
    totals.freed_bytes = total_freed_bytes();
    totals.earlier_reclaimed_bytes += totals.reclaimed_bytes;
    totals.reclaimed_bytes = excess(cycle->before.used_bytes, cycle->after.used_bytes);
    totals.cycles_ns += totals.timing ? events_now_ns() - cycle->start_ns : 0;
}

void GC_incr_bytes_allocd(size_t bytes)
{
    totals.declared_allocated_bytes += bytes;
}

void GC_incr_bytes_freed(size_t bytes)
{
    totals.declared_freed_bytes += bytes;
}

size_t GC_get_heap_size(void)
{
    return block_counts.capacity * BLOCK_BYTES;
}

size_t GC_get_free_bytes(void)
{
    struct heap_summary summary = heap_summary();
    return excess(summary.capacity_bytes, summary.used_bytes);
}

size_t GC_get_unmapped_bytes(void)
{
    return excess(block_counts.peak_capacity, block_counts.capacity) * BLOCK_BYTES;
}

size_t GC_get_obtained_from_os_bytes(void)
{
    size_t heap_bytes = block_counts.peak_capacity * BLOCK_BYTES;
    return heap_bytes + heap_bytes / GRANULE_BYTES + block_counts.peak_capacity * sizeof(struct span);
}

size_t GC_get_memory_use(void)
{
    return heap_tenured_bytes();
}

size_t GC_get_total_bytes(void)
{
    return allocator_total_bytes(own_allocator()) + totals.declared_allocated_bytes;
}

size_t GC_get_bytes_since_gc(void)
{
    return excess(GC_get_total_bytes(), totals.allocated_bytes);
}

size_t GC_get_expl_freed_bytes_since_gc(void)
{
    return excess(total_freed_bytes(), totals.freed_bytes);
}

static struct GC_prof_stats_s gather(void)
{
    size_t heap_bytes = GC_get_heap_size();
    size_t unmapped_bytes = GC_get_unmapped_bytes();
    size_t total_bytes = GC_get_total_bytes();
    size_t recent_bytes = excess(total_bytes, totals.allocated_bytes);
    return (struct GC_prof_stats_s){
        .heapsize_full = heap_bytes + unmapped_bytes,
        .free_bytes_full = min_size(GC_get_free_bytes(), heap_bytes) + unmapped_bytes,
        .unmapped_bytes = unmapped_bytes,
        .bytes_allocd_since_gc = recent_bytes,
        .allocd_bytes_before_gc = total_bytes - recent_bytes,
        .non_gc_bytes = GC_non_gc_bytes,
        .gc_no = GC_gc_no,
        .markers_m1 = (GC_word)GC_parallel,
        .bytes_reclaimed_since_gc = totals.reclaimed_bytes,
        .reclaimed_bytes_before_gc = totals.earlier_reclaimed_bytes,
        .expl_freed_bytes_since_gc = GC_get_expl_freed_bytes_since_gc(),
        .obtained_from_os_bytes = GC_get_obtained_from_os_bytes(),
    };
}

size_t GC_get_prof_stats_unsafe(struct GC_prof_stats_s *result, size_t bytes)
{
    struct GC_prof_stats_s all = gather();
    size_t known_bytes = min_size(bytes, sizeof all);
    memset(mempcpy(result, &all, known_bytes), 0xFF, bytes - known_bytes);
    return known_bytes;
}

size_t GC_get_prof_stats(struct GC_prof_stats_s *result, size_t bytes)
{
    collector_lock();
    size_t known_bytes = GC_get_prof_stats_unsafe(result, bytes);
    collector_unlock();
    return known_bytes;
}

static void store_if_wanted(GC_word *destination, GC_word value)
{
    if (destination)
        *destination = value;
}

void GC_get_heap_usage_safe(GC_word *heap_bytes, GC_word *free_bytes, GC_word *unmapped_bytes,
                            GC_word *recent_bytes, GC_word *total_bytes)
{
    struct GC_prof_stats_s all;
    GC_get_prof_stats(&all, sizeof all);
    store_if_wanted(heap_bytes, all.heapsize_full - all.unmapped_bytes);
    store_if_wanted(free_bytes, all.free_bytes_full - all.unmapped_bytes);
    store_if_wanted(unmapped_bytes, all.unmapped_bytes);
    store_if_wanted(recent_bytes, all.bytes_allocd_since_gc);
    store_if_wanted(total_bytes, all.allocd_bytes_before_gc + all.bytes_allocd_since_gc);
}

size_t GC_get_size_map_at(int request_bytes)
{
    if ((unsigned)request_bytes > BOEHM_LARGEST_SMALL_GRANULES * GRANULE_BYTES)
        return SIZE_MAX;
    return size_classes[size_class_of((size_t)request_bytes + heap_settings.padding_bytes)].cell_bytes;
}

void GC_start_performance_measurement(void)
{
    totals.timing = true;
}

unsigned long GC_get_full_gc_total_time(void)
{
    return totals.cycles_ns / NS_PER_MS;
}
