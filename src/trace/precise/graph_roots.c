/* The roots of trace_roots, with names. */
#include "heap/precise/find.h"
#include "trace/precise/continuations.h"
#include "trace/precise/graph.h"
#include "trace/precise/handles.h"
#include "trace/precise/queues.h"
#include "trace/precise/roots.h"

/* Exit is no safepoint, so a root may hold anything. */
static void show_object(char *object, void *context)
{
    struct slot_walker *walker = context;
    if (object && find_object_around(object, &(size_t){0}) == object)
        graph_visitor->edge(graph_visitor, &(struct graph_edge){.target = object, .index = walker->count});
    walker->count++;
}

static void show_slots(lgc_visitor *visitor, uintptr_t *slots, size_t count)
{
    for (size_t i = 0; i < count; i++)
        show_object(value_object(slots[i]), visitor);
}

static struct slot_walker begin_root(enum root_kind kind, const char *name)
{
    graph_visitor->root(graph_visitor, kind, name);
    return (struct slot_walker){.visitor = {.visit = show_slots}};
}

static void show_registered(const lgc_roots *roots)
{
    if (world.is_exiting && (roots->trace ? roots_are_on_own_stack(roots) : roots_are_unmapped(roots)))
        return;
    struct slot_walker walker = begin_root(roots->trace ? ROOT_CALLBACK : ROOT_RANGE, roots->name);
    if (roots->trace)
        roots->trace(&walker.visitor, roots->start);
    else if (roots->is_conservative)
        graph_show_conservatively(roots->start, (char *)roots->start + roots->bytes, false);
    else
        show_slots(&walker.visitor, roots->start, roots->bytes / WORD_BYTES);
}

static void show_frames(struct precise_thread *thread)
{
    struct slot_walker walker = {.visitor = {.visit = show_slots}};
    graph_name_thread(graph_visitor, ROOT_FRAME, &thread->mutator);
    roots_visit_thread(thread, &walker.visitor);
    show_object(thread->newborn, &walker);
    show_object((char *)thread->running, &walker);
    show_object((char *)thread->host, &walker);
}

static void show_stack_words(const char *start, const char *end, void *unused)
{
    (void)unused;
    graph_show_conservatively(start, end, true);
}

static void show_stacks(struct precise_thread *thread, bool stands_for_frames)
{
    struct os_thread *own = &thread->mutator.thread;
    const char *pointer = thread->mutator.position.pointer;
    const char *own_pointer = thread->host ? thread->own_stack_pointer : pointer;
    const struct continuation *host = thread->host;
    graph_name_thread(graph_visitor, ROOT_STACK, &thread->mutator);
    if (host && (stands_for_frames || continuation_is_conservative(host)) &&
        continuation_stack_contains(host, pointer))
        roots_visit_stack(thread, pointer, (char *)host->info.stack + host->info.stack_bytes,
                          show_stack_words, NULL);
    if ((stands_for_frames || thread->is_conservative) && os_stack_contains(own, own_pointer))
        roots_visit_stack(thread, own_pointer, own->stack_high, show_stack_words, NULL);
}

void graph_show_roots(void)
{
    threads_retire_buffers();
    for (const lgc_roots *roots = roots_first_registered(); roots; roots = roots->next)
        show_registered(roots);
    struct slot_walker walker = begin_root(ROOT_HANDLE, "handles");
    handles_visit_all(&walker.visitor);
    walker = begin_root(ROOT_PIN, "pinned objects");
    roots_visit_pins(show_object, &walker);
    walker = begin_root(ROOT_FINALIZER, "objects in finalization queues");
    queues_visit_queued(show_object, &walker);
    FOR_EACH_THREAD (thread) {
        bool lacks_frames = thread == precise_self() && graph_visitor->distrusts_own_frames &&
                            (thread->mutator.inlined.frames || thread->own_frames);
        if (!lacks_frames)
            show_frames(thread);
        show_stacks(thread, lacks_frames);
    }
}

static void show_if_unreached(char *object, void *walker)
{
    if (!graph_visitor->has_reached(graph_visitor, object))
        show_object(object, walker);
}

/* They outlive the next collection. */
void graph_show_finalizable(void)
{
    struct slot_walker walker = begin_root(ROOT_FINALIZER, "unreachable objects that will be queued");
    queues_visit_registered(show_if_unreached, &walker);
}
