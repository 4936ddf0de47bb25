/* Allocation sites, and the runtime's own frames. */
#include "observe/sites.h"

#include "api/management.h"
#include "observe/sites_stacks.h"
#include "os/symbols/symbols.h"

struct shown_site {
    lgc_site site;
    const struct site_frame *frames;
};

struct visitor {
    void (*visit)(const lgc_site *site, void *data);
    void *data;
};

size_t lgc_site_interval(void)
{
    MANAGEMENT_LOCK();
    size_t bytes = sites_interval();
    collector_unlock();
    return bytes;
}

void lgc_set_frame_source(lgc_frame_source source, void *data)
{
    MANAGEMENT_LOCK();
    site_stacks_set_source(source, data);
    collector_unlock();
}

static void show(const struct site *site, void *context)
{
    const struct visitor *visitor = context;
    struct shown_site shown = {{site->type, site->allocated_objects, site->allocated_bytes,
                                site->live_objects, site->live_bytes, site->frame_count, site->is_truncated},
                               site->frames};
    visitor->visit(&shown.site, visitor->data);
}

void lgc_visit_sites(void (*visit)(const lgc_site *site, void *data), void *data)
{
    REQUIRE(visit, "the visitor is NULL");
    MANAGEMENT_LOCK();
    /* A visitor that allocates against the rules then at least starts no cycle. */
    bool was_busy = collector.busy;
    collector.busy = true;
    sites_visit(show, &(struct visitor){visit, data});
    collector.busy = was_busy;
    collector_unlock();
}

lgc_site_frame lgc_site_frame_at(const lgc_site *site, size_t index)
{
    REQUIRE(index < site->frame_count, "there is no frame %zu in a stack of %zu", index, site->frame_count);
    const struct site_frame *frame = &((const struct shown_site *)site)->frames[index];
    if (!frame->address)
        return (lgc_site_frame){.function = frame->function, .file = frame->file, .line = frame->line};
    struct os_symbol symbol = os_symbol_for(frame->address);
    return (lgc_site_frame){symbol.function, symbol.file,    symbol.line,
                            symbol.module,   frame->address, symbol.offset};
}
