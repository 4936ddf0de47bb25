#include "trace/roots.h"

#include "heap/sticky.h"
#include "os/mappings.h"
#include "os/modules.h"
#include "trace/address_map.h"
#include "trace/mutator.h"

struct roots roots = {.scan_static_data = true};

static struct address_map vetoed_segments = {.entry_bytes = sizeof(struct map_entry)};

struct walk {
    range_visitor visit;
    void *context;
    const char *cursor;
};

static void skip_exclusion(const char *start, const char *end, void *context)
{
    struct walk *walk = context;
    if (start > walk->cursor)
        walk->visit(walk->cursor, start, walk->context);
    if (end > walk->cursor)
        walk->cursor = end;
}

static void visit_unless_excluded(const char *start, const char *end, void *context)
{
    struct walk *walk = context;
    walk->cursor = start;
    range_set_visit(&roots.excluded, end, skip_exclusion, walk);
    if (walk->cursor < end)
        walk->visit(walk->cursor, end, walk->context);
}

/* Without memory to note a veto, the segment is scanned. */
static void ask_about_segment(const char *module, const char *start, const char *end, void *unused)
{
    (void)unused;
    if (!roots.wants_segment(module, (void *)start, (size_t)(end - start)))
        address_map_add(&vetoed_segments, (void *)start);
}

void roots_choose_segments(void)
{
    address_map_truncate(&vetoed_segments, 0);
    address_map_reindex(&vetoed_segments);
    if (roots.scan_static_data && roots.wants_segment)
        os_visit_static_data(ask_about_segment, NULL);
}

static void visit_segment(const char *module, const char *start, const char *end, void *walk)
{
    (void)module;
    if (!address_map_find(&vetoed_segments, start))
        visit_unless_excluded(start, end, walk);
}

void roots_visit_static_data(range_visitor visit, void *context)
{
    if (roots.scan_static_data)
        os_visit_static_data(visit_segment, &(struct walk){visit, context, NULL});
}

static void visit_readable_parts(const char *start, const char *end, void *walk)
{
    while (start < end) {
        const char *readable_end = os_readable_end(start, end);
        if (start < readable_end)
            visit_unless_excluded(start, readable_end, walk);
        start = (const char *)round_down((uintptr_t)readable_end, OS_PAGE_BYTES) + OS_PAGE_BYTES;
    }
}

void roots_visit_registered(range_visitor visit, void *context)
{
    range_set_visit(&roots.registered, (const char *)UINTPTR_MAX,
                    world.is_exiting ? visit_readable_parts : visit_unless_excluded,
                    &(struct walk){visit, context, NULL});
}

struct search {
    const char *address;
    const char *end;
};

static void note_if_around(const char *start, const char *end, void *context)
{
    struct search *search = context;
    if (start <= search->address && search->address < end && end > search->end)
        search->end = end;
}

const char *roots_registered_end(const char *address)
{
    struct search search = {address, NULL};
    range_set_visit(&roots.registered, address + 1, note_if_around, &search);
    return search.end;
}

bool roots_static_data_contains(const char *address)
{
    struct search search = {address, NULL};
    roots_visit_static_data(note_if_around, &search);
    return search.end != NULL;
}

static void push_heap_roots(struct marker *marker)
{
    FOR_EACH_COLLECTED_SPAN(span)
    {
        const struct kind *kind = &kinds.entries[span->kind];
        /* Which objects are dead shows only when free cells have been set aside, and marking can end. */
        if (!kind->uncollectable && (!kind->keeps_referents || mark_rules.is_concurrent))
            continue;
        FOR_EACH_CELL (cell, span) {
            if (!cell_is_dead(span, cell))
                continue;
            if (kind->uncollectable)
                marker_mark(marker, (uintptr_t)cell);
            else
                marker_scan_object(marker, cell);
        }
    }
}

static void push_range(const char *start, const char *end, void *marker)
{
    marker_push_range(marker, start, end);
}

void roots_push(struct marker *marker)
{
    if (roots.push_client_roots)
        roots.push_client_roots(marker);
    roots_visit_static_data(push_range, marker);
    roots_visit_registered(push_range, marker);
    push_heap_roots(marker);
}
