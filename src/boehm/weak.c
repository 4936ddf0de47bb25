/* Disappearing links and toggle references. */
#include "boehm/allocation.h"
#include "os/output.h"
#include "policy/collector.h"
#include "trace/links.h"

static GC_toggleref_func toggle_decider;

static const int link_results[] = {[LINK_DONE] = GC_SUCCESS,
                                   [LINK_EXISTS] = GC_DUPLICATE,
                                   [LINK_MISSING] = GC_NOT_FOUND,
                                   [LINK_NO_MEMORY] = GC_NO_MEMORY};

static void check_link(void **link)
{
    if (UNLIKELY(!link || (uintptr_t)link % sizeof *link))
        os_fatal("a disappearing link must be an aligned word, and %p is not", (void *)link);
}

static int add_link(struct address_map *links, void **link, const void *target)
{
    check_link(link);
    if (UNLIKELY(GC_find_leak))
        return GC_UNIMPLEMENTED;
    door_enter();
    collector_lock();
    enum link_result result = links_add(links, link, target);
    unlock_after_weak_entry(links->count);
    /* The caller may still be about to store the target. */
    GC_reachable_here(target);
    GC_reachable_here(link);
    if (UNLIKELY(result == LINK_NO_MEMORY))
        allocation_failed(sizeof(struct link));
    return link_results[result];
}

static int move_link(struct address_map *links, void **link, void **new_link)
{
    check_link(new_link);
    collector_lock();
    enum link_result result = links_move(links, link, new_link);
    collector_unlock();
    return link_results[result];
}

static int remove_link(struct address_map *links, void **link)
{
    collector_lock();
    bool removed = address_map_remove(links, link);
    collector_unlock();
    return removed;
}

int GC_general_register_disappearing_link(void **link, const void *target)
{
    return add_link(&short_links, link, target);
}

int GC_register_disappearing_link(void **link)
{
    const void *object = cell_around(link);
    if (!object)
        os_fatal("GC_register_disappearing_link was given %p, which is not inside an object", (void *)link);
    return add_link(&short_links, link, object);
}

int GC_move_disappearing_link(void **link, void **new_link)
{
    return move_link(&short_links, link, new_link);
}

int GC_unregister_disappearing_link(void **link)
{
    return remove_link(&short_links, link);
}

int GC_register_long_link(void **link, const void *target)
{
    return add_link(&long_links, link, target);
}

int GC_move_long_link(void **link, void **new_link)
{
    return move_link(&long_links, link, new_link);
}

int GC_unregister_long_link(void **link)
{
    return remove_link(&long_links, link);
}

static enum toggle_strength ask_program(void *object)
{
    switch (toggle_decider(object)) {
    case GC_TOGGLE_REF_DROP:
        return TOGGLE_DROPPED;
    case GC_TOGGLE_REF_WEAK:
        return TOGGLE_WEAK;
    default:
        return TOGGLE_STRONG;
    }
}

void GC_set_toggleref_func(GC_toggleref_func decider)
{
    collector_lock();
    toggle_decider = decider;
    collector.decide_toggle = decider ? ask_program : NULL;
    collector_unlock();
}

GC_toggleref_func GC_get_toggleref_func(void)
{
    return toggle_decider;
}

int GC_toggleref_add(void *object, int is_strong)
{
    door_enter();
    collector_lock();
    bool done = !toggle_decider || toggles_add(object, is_strong ? TOGGLE_STRONG : TOGGLE_WEAK);
    collector_unlock();
    return done ? GC_SUCCESS : GC_NO_MEMORY;
}
