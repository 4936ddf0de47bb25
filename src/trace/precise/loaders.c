#include "trace/precise/loaders.h"

#include <stdlib.h>

/* Newest first, so an anonymous type comes before its loader. Guarded by types.lock. */
static struct {
    lgc_loader *alive;
    lgc_loader *first_tenured; /* from here on every owner is */
    size_t recently_added;
    lgc_loader *dead; /* the collector's own */
} loaders;

void loaders_add(lgc_loader *loader)
{
    loader->next = loaders.alive;
    loaders.alive = loader;
    loaders.recently_added++;
}

size_t loaders_recently_added(void)
{
    return __atomic_load_n(&loaders.recently_added, __ATOMIC_RELAXED);
}

size_t loaders_trace_roots(struct tracer *leader)
{
    size_t bytes = 0;
    lgc_loader *end = trace.empties_tenured ? NULL : loaders.first_tenured;
    loaders.first_tenured = loaders.alive;
    for (lgc_loader *each = loaders.alive; each != end; each = each->next, bytes += sizeof *each) {
        each->owner = tracer_reach(leader, each->owner);
        if (generation_of(each->owner) != BLOCK_TENURED)
            loaders.first_tenured = each->next;
    }
    return bytes;
}

void loaders_trace_marked(struct tracer *leader)
{
    for (lgc_loader *each = loaders.alive; each; each = each->next)
        if (each->has_marked_instance)
            each->owner = tracer_reach(leader, each->owner);
}

void loaders_forget_marked(void)
{
    for (lgc_loader *each = loaders.alive; each; each = each->next)
        each->has_marked_instance = false;
}

bool loaders_reach_parents(void (*reach)(char *object, void *context), void *context)
{
    bool has_reached = false;
    for (lgc_loader *each = trace.is_global ? loaders.alive : NULL; each; each = each->next) {
        if (each->parent && trace_survivor(each->owner) && !trace_survivor(each->parent->owner)) {
            reach(each->parent->owner, context);
            has_reached = true;
        }
    }
    return has_reached;
}

static void reach_by_tracer(char *object, void *leader)
{
    tracer_reach(leader, object);
}

bool loaders_resolve(struct tracer *leader)
{
    return loaders_reach_parents(reach_by_tracer, leader);
}

void loaders_find_dead(void)
{
    lgc_loader **dead_end = &loaders.dead;
    while (*dead_end)
        dead_end = &(*dead_end)->next;
    for (lgc_loader **link = &loaders.alive, *each; (each = *link);) {
        each->owner = trace_survivor(each->owner);
        each->has_marked_instance = false;
        if (each->owner) {
            link = &each->next;
            continue;
        }
        *link = each->next;
        each->next = NULL;
        *dead_end = each;
        dead_end = &each->next;
    }
    loaders.first_tenured = loaders.alive;
    loaders.recently_added = 0;
}

static void unload_types(lgc_loader *loader, const struct cycle_record *cycle, lgc_statistics *statistics)
{
    for (struct type *type; (type = loader->types);) {
        loader->types = type->next;
        statistics->unloaded_types++;
        statistics->unloaded_anonymous_types += loader->is_anonymous;
        events_emit((struct event){.type = EVENT_TYPE_UNLOADED,
                                   .cycle = cycle,
                                   .unloading = {type->info.name, type->info.data, type->number}});
        lock_acquire(&types.lock);
        types_remove(type);
        lock_release(&types.lock);
        type_free(type);
    }
}

void loaders_unload(const struct cycle_record *cycle, lgc_statistics *statistics)
{
    for (lgc_loader *loader; (loader = loaders.dead);) {
        loaders.dead = loader->next;
        unload_types(loader, cycle, statistics);
        if (!loader->is_anonymous) {
            statistics->unloaded_loaders++;
            events_emit((struct event){
                .type = EVENT_LOADER_UNLOADED, .cycle = cycle, .unloading = {loader->name, loader->data, 0}});
        }
        free(loader->name);
        free(loader);
    }
}
