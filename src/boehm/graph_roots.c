/* The roots of step_mark_roots, with names. */
#include "boehm/door.h"
#include "boehm/graph.h"
#include "boehm/pthreads.h"
#include "heap/bin.h"
#include "os/symbols/data_symbols.h"
#include "trace/finalizers.h"
#include "trace/roots.h"
#include "trace/stacks.h"
#include "trace/toggles.h"

#include <stdio.h>

void walker_begin_root(enum root_kind kind, const char *name, const void *origin)
{
    walker_turn_to(origin);
    walker->visitor->root(walker->visitor, kind, name);
}

/* Stopping at a cell that has been told ends the walk even if a double free has made a loop. */
static void show_vacant_list(void **cell)
{
    while (cell && walker->visitor->vacancy(walker->visitor, (const char *)cell))
        cell = *cell;
}

static void show_vacancies(void)
{
    FOR_EACH_MUTATOR (mutator) {
        FOR_EACH_OPEN_BIN (&mutator->allocator, kind, size_class) {
            const struct bin *bin = &mutator->allocator.bins[kind][size_class];
            for (const char *cell = bin->cursor; cell != bin->limit; cell += bin->cell_bytes)
                walker->visitor->vacancy(walker->visitor, cell);
            show_vacant_list(bin->list);
        }
    }
    for (unsigned kind = 0; kind < kinds.count; kind++)
        for (unsigned size_class = 0; size_class < SIZE_CLASS_COUNT; size_class++)
            for (struct spilled_list *list = heap.supplies[kind][size_class].spilled; list;
                 list = spilled_next(list))
                show_vacant_list((void **)list);
}

static bool is_root(uintptr_t word)
{
    return walker_target(word, false) != NULL;
}

static void show_global(const char *name, const char *origin, const char *start, const char *end)
{
    walker_begin_root(ROOT_GLOBAL, name, origin);
    if (start == origin && end - start == sizeof(uintptr_t))
        walker->edge_name = "value";
    walker_show_words(start, end, IN_DATA);
}

static void show_static_data(const char *start, const char *end, void *unused)
{
    (void)unused;
    if (!os_visit_variables(start, end, is_root, show_global))
        show_global("static data", start, start, end);
}

static void show_registered(const char *start, const char *end, void *unused)
{
    (void)unused;
    char name[sizeof "18446744073709551615 bytes at 0xffffffffffffffff"];
    (void)snprintf(name, sizeof name, "%zu bytes at %p", (size_t)(end - start), (const void *)start);
    walker_begin_root(ROOT_RANGE, name, start);
    walker_show_words(start, end, IN_DATA);
}

static void show_callback(void)
{
    walker_begin_root(ROOT_CALLBACK, "GC_push_other_roots", NULL);
    walker->is_in_callback = true;
    if (GC_push_other_roots)
        GC_push_other_roots();
    walker_turn_to(NULL);
    walker->is_in_callback = false;
}

static void show_uncollectable(void)
{
    walker_begin_root(ROOT_UNCOLLECTABLE, "objects that have not been freed", NULL);
    FOR_EACH_SPAN (span) {
        if (!kinds.entries[span->kind].uncollectable)
            continue;
        FOR_EACH_CELL (cell, span)
            marker_mark(&walker->marker, (uintptr_t)cell);
    }
}

static void show_thread_locals(const char *start, const char *end, void *unused)
{
    (void)unused;
    walker_show_words(start, end, IN_THREAD_LOCAL);
}

static void show_threads(void)
{
    FOR_EACH_MUTATOR (mutator) {
        walker_turn_to(NULL);
        graph_name_thread(walker->visitor, ROOT_THREAD_LOCAL, mutator);
        stacks_visit_thread_locals(mutator, show_thread_locals, NULL);
        graph_name_thread(walker->visitor, ROOT_STACK, mutator);
        stacks_scan_thread(&walker->marker, mutator);
    }
    walker_begin_root(ROOT_STACK, "results of threads that have not been joined", NULL);
    pthreads_push_results(&walker->marker);
}

void walker_visit_roots(void)
{
    show_vacancies();
    roots_visit_static_data(show_static_data, NULL);
    roots_visit_registered(show_registered, NULL);
    show_callback();
    show_uncollectable();
    walker_begin_root(ROOT_TOGGLE, "strong toggle references", NULL);
    toggles_push_roots(&walker->marker);
    walker_begin_root(ROOT_FINALIZER, "data of finalizers, and objects whose finalizer is due", NULL);
    finalizers_push_held(&walker->marker);
    show_threads();
    walker_turn_to(NULL);
}

/* They outlive the next collection, and those in a cycle every collection. */
void walker_visit_finalizable(void)
{
    walker_begin_root(ROOT_FINALIZER, "unreachable objects that have a finalizer", NULL);
    const struct finalizer *all = finalizers.registered.entries.data;
    for (uint32_t i = 0; i < finalizers.registered.count; i++) {
        const char *object = walker_target((uintptr_t)all[i].entry.key, false);
        if (object && !walker->visitor->has_reached(walker->visitor, object))
            walker_show_words(&object, &object + 1, IN_DATA);
    }
}
