#include "jvm/live.h"

#include "jvm/hotspot/collector.h"
#include "jvm/hotspot/flags.h"
#include "jvm/hotspot/usage.h"
#include "jvm/recording.h"
#include "os/shared_memory.h"
#include "os/thread.h"

/* What HotSpot's flags hold for no limit is at least this. */
#define ENDLESS_BYTES (UINT64_C(1) << 62)

struct live_figures jvm_figures;

static struct {
    struct os_descriptor descriptor;
    struct live_page *page;
} live;

static void set_name(char name[LIVE_NAME_BYTES], const char *text)
{
    strncpy(name, text, LIVE_NAME_BYTES - 1);
}

static void name_everything(struct live_figures *figures)
{
    const struct description *description = recording_description();
    set_name(figures->version, LUCIDGC_VERSION);
    set_name(figures->door, description->door);
    set_name(figures->policy, jvm_collector.family);
    for (; figures->pool_count < description->pool_count; figures->pool_count++)
        set_name(figures->pools[figures->pool_count].name, description->pools[figures->pool_count].name);
    for (enum collection_kind kind = 0; kind < COLLECTION_KINDS; kind++) {
        if (!jvm_collector.names[kind])
            continue;
        struct live_collector *collector = &figures->collectors[figures->collector_count++];
        set_name(collector->name, jvm_collector.names[kind]);
        collector->is_local = kind == COLLECTION_YOUNG;
    }
}

struct live_page *live_open(void)
{
    struct live_figures *figures = &jvm_figures;
    uint64_t metaspace_bytes = flags_size("MaxMetaspaceSize");
    figures->process_id = (uint64_t)os_process_id();
    figures->start_unix_ns = events_origin_unix_ns();
    figures->has_control_thread = true;
    figures->metaspace.max_bytes = metaspace_bytes < ENDLESS_BYTES ? metaspace_bytes : 0;
    name_everything(figures);
    live.page = os_shared_memory_make(&live.descriptor, LIVE_PAGE_NAME, sizeof *live.page, NULL);
    if (live.page) {
        live.page->format = LIVE_FORMAT;
        live_publish();
        __atomic_store_n(&live.page->magic, LIVE_MAGIC, __ATOMIC_RELEASE);
    }
    return live.page;
}

void live_publish(void)
{
    struct live_figures *figures = &jvm_figures;
    struct usage usage = usage_now();
    figures->heap =
        (struct live_usage){usage.heap.used_bytes, usage.heap.capacity_bytes, jvm_collector.max_bytes};
    figures->metaspace.used_bytes = usage.metaspace.used_bytes;
    figures->metaspace.total_bytes = usage.metaspace.capacity_bytes;
    for (size_t index = 0; index < figures->pool_count; index++) {
        struct live_pool *pool = &figures->pools[index];
        unsigned parts = recording_description()->pools[index].parts;
        struct heap_summary now = heap_parts_sum(&usage.parts, parts);
        pool->now = (struct live_usage){now.used_bytes, now.capacity_bytes, usage_max_bytes(parts)};
        pool->peak_used_bytes = max_size(pool->peak_used_bytes, now.used_bytes);
    }
    figures->is_recording = recording_file() && recording_file()->path[0];
    figures->written_ns = events_now_ns();
    if (live.page)
        live_page_write_figures(live.page, figures);
}
