#include "observe/live.h"

#include "heap/pools.h"
#include "observe/outputs.h"
#include "os/shared_memory.h"
#include "policy/collector.h"
#include "policy/sizing.h"

#include <string.h>

/* Between cycles the figures are written after so much allocation, or this share of the heap if that is more.
 * It costs a thousandth of the instructions that allocating does. */
#define LEAST_STEP_BYTES (1 * MIB)
/* Between two looks at the descriptor, global cycles aside. */
#define REVIEW_NS (100 * NS_PER_MS)

enum {
    STEP_DIVISOR = 128
};

_Static_assert((int)MOST_POOLS <= LIVE_POOLS, "every pool has a place");

struct live_figures live_figures;
struct live_page *live_page;

static struct {
    struct listener listener;
    struct os_descriptor descriptor;
    uint64_t review_ns;
} live;

static struct live_usage usage_of(lgc_usage usage)
{
    return (struct live_usage){usage.used_bytes, usage.total_bytes, usage.max_bytes};
}

static void measure(uint64_t now_ns)
{
    struct live_figures *figures = &live_figures;
    heap_lock();
    struct heap_parts parts = pools_measure_parts();
    figures->heap = usage_of(pools_usage(&parts, PARTS_ALL));
    for (unsigned index = 0; index < pools.count; index++) {
        const struct pool *pool = &pools.entries[index];
        struct live_pool *shown = &figures->pools[index];
        shown->now = pool->parts == PARTS_ALL ? figures->heap : usage_of(pools_usage(&parts, pool->parts));
        shown->after_collection = usage_of(pool->after_collection);
        shown->peak_used_bytes = max_size(pool->peak.used_bytes, shown->now.used_bytes);
    }
    figures->allocated_bytes = heap.allocated_bytes;
    heap_ring_after(max_size(LEAST_STEP_BYTES, figures->heap.total_bytes / STEP_DIVISOR));
    heap_unlock();
    figures->softmx_bytes = sizing_rules.soft_max_bytes;
    figures->is_recording = outputs_path(LGC_OUTPUT_JFR) != NULL;
    figures->written_ns = now_ns;
}

static void write_figures(uint64_t now_ns)
{
    measure(now_ns);
    live_page_write_figures(live_page, &live_figures);
}

static void publish(uint64_t now_ns, bool reviews)
{
    if (!live.descriptor.is_open)
        return;
    struct stat status;
    reviews |= now_ns >= live.review_ns;
    live.review_ns = reviews ? now_ns + REVIEW_NS : live.review_ns;
    if (live_figures.process_id != (uint64_t)os_process_id() ||
        (reviews && !os_descriptor_is_ours(&live.descriptor, &status)))
        live_open();
    else
        write_figures(now_ns);
}

void live_publish(void)
{
    publish(events_now_ns(), false);
}

void live_review(void)
{
    publish(events_now_ns(), true);
}

static struct live_collector *collector_of(const struct cycle_record *cycle)
{
    return &live_figures.collectors[cycle->type == CYCLE_SCAVENGE ? 0 : live_figures.collector_count - 1];
}

static void count_cycle(const struct cycle_record *cycle)
{
    struct live_figures *figures = &live_figures;
    collector_of(cycle)->cycles++;
    collector_of(cycle)->cpu_ns += cycle->main_cpu_ns + cycle->worker_cpu_ns;
    figures->promoted_bytes += cycle->promoted_bytes;
    if (cycle->type == CYCLE_GLOBAL && !cycle->abandoned)
        figures->live_bytes = cycle->after.used_bytes;
    figures->last_cycle = (struct live_cycle){cycle->id,
                                              cycle->end_ns,
                                              cycle->total_pause_ns,
                                              cycle->before.used_bytes,
                                              cycle->after.used_bytes,
                                              "",
                                              ""};
    strncpy(figures->last_cycle.type, cycle_type_name(cycle->shown_type), LIVE_NAME_BYTES - 1);
    strncpy(figures->last_cycle.cause, cycle_cause_name(cycle->cause), LIVE_NAME_BYTES - 1);
}

static void on_event(const struct event *event)
{
    if (event->type == EVENT_PAUSE_END)
        live_figures_count_pause(&live_figures, collector_of(event->cycle), event->duration_ns);
    else if (event->type == EVENT_CYCLE_END)
        count_cycle(event->cycle);
    if (event->type == EVENT_CYCLE_END)
        publish(event->time_ns, event->cycle->type != CYCLE_SCAVENGE);
    else if (event->type == EVENT_HEAP_RESIZED && !collector.busy)
        publish(event->time_ns, false);
}

void live_count_cycles(void)
{
    live.listener.notify = on_event;
    events_listen(&live.listener);
}

void live_open(void)
{
    os_descriptor_close(&live.descriptor);
    struct live_page *page = os_shared_memory_make(&live.descriptor, LIVE_PAGE_NAME, sizeof *page, live_page);
    if (!page) {
        live_close();
        return;
    }
    live_page = page;
    live_figures.process_id = (uint64_t)os_process_id();
    live.review_ns = 0;
    page->format = LIVE_FORMAT;
    write_figures(events_now_ns());
    __atomic_store_n(&page->magic, LIVE_MAGIC, __ATOMIC_RELEASE);
    heap_settings.doorbell = &page->doorbell;
}

void live_close(void)
{
    heap_lock();
    heap_ring_after(SIZE_MAX);
    heap_unlock();
    if (!live_page || os_shared_memory_withdraw(&live.descriptor, sizeof *live_page, live_page))
        return;
    /* In a child, that page is still the parent's. */
    static atomic_uint own_doorbell;
    heap_settings.doorbell = &own_doorbell;
    live_page = NULL;
}
