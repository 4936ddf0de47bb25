#include "trace/precise/queues.h"

#include "os/clock.h"

#include <limits.h>
#include <stdlib.h>

/* It goes from list to list, so a collection needs no memory for it. */
struct registration {
    char *object;
    lgc_queue *queue;
    struct registration *next;
};

struct lgc_queue {
    struct registration *first;
    struct registration **end;
    struct registration **young; /* every object before this link is tenured */
    atomic_uint arrivals;        /* what threads wait on */
    bool has_arrivals;           /* that they have not been told of */
    lgc_queue *next;
};

/* Guarded by the lock, which is never held at a safepoint. */
static struct {
    struct lock lock;
    lgc_queue *queues;
    struct registration *young; /* a scavenge looks at these alone */
    struct registration *old;
} all;

static void push(struct registration **list, struct registration *registration)
{
    registration->next = *list;
    *list = registration;
}

lgc_queue *queue_new(void)
{
    lgc_queue *queue = calloc(1, sizeof *queue);
    if (!queue)
        return NULL;
    queue->end = queue->young = &queue->first;
    lock_acquire(&all.lock);
    queue->next = all.queues;
    all.queues = queue;
    lock_release(&all.lock);
    return queue;
}

bool queue_register(lgc_queue *queue, char *object)
{
    struct registration *registration = malloc(sizeof *registration);
    if (!registration)
        return false;
    *registration = (struct registration){object, queue, NULL};
    lock_acquire(&all.lock);
    push(&all.young, registration);
    lock_release(&all.lock);
    return true;
}

static void forget_registrations(struct registration **link, const lgc_queue *queue)
{
    for (struct registration *each; (each = *link);) {
        if (each->queue == queue) {
            *link = each->next;
            free(each);
        } else {
            link = &each->next;
        }
    }
}

void queue_free(lgc_queue *queue)
{
    lock_acquire(&all.lock);
    forget_registrations(&all.young, queue);
    forget_registrations(&all.old, queue);
    forget_registrations(&queue->first, queue);
    lgc_queue **link = &all.queues;
    while (*link != queue)
        link = &(*link)->next;
    *link = queue->next;
    lock_release(&all.lock);
    free(queue);
}

char *queue_take(lgc_queue *queue)
{
    if (!__atomic_load_n(&queue->first, __ATOMIC_RELAXED))
        return NULL;
    lock_acquire(&all.lock);
    struct registration *first = queue->first;
    if (first) {
        queue->first = first->next;
        queue->end = queue->first ? queue->end : &queue->first;
        queue->young = queue->young == &first->next ? &queue->first : queue->young;
    }
    lock_release(&all.lock);
    char *object = first ? first->object : NULL;
    free(first);
    return object;
}

bool queue_wait(lgc_queue *queue, uint64_t timeout_ns)
{
    for (uint64_t start_ns = os_now_ns();;) {
        unsigned arrivals = atomic_load(&queue->arrivals);
        if (__atomic_load_n(&queue->first, __ATOMIC_ACQUIRE))
            return true;
        uint64_t waited_ns = os_now_ns() - start_ns;
        if (waited_ns >= timeout_ns)
            return false;
        os_wait(&queue->arrivals, arrivals, timeout_ns == OS_FOREVER ? OS_FOREVER : timeout_ns - waited_ns);
    }
}

size_t queues_trace_roots(struct tracer *leader)
{
    size_t bytes = 0;
    for (lgc_queue *queue = all.queues; queue; queue = queue->next) {
        queue->young = trace_concerns_tenured() ? &queue->first : queue->young;
        for (struct registration *each = *queue->young; each; each = each->next, bytes += sizeof *each) {
            each->object = tracer_reach(leader, each->object);
            if (*queue->young == each && generation_of(each->object) == BLOCK_TENURED)
                queue->young = &each->next;
        }
    }
    return bytes;
}

static void sort_out(struct registration *list, struct registration **dead)
{
    for (struct registration *each = list, *next; each; each = next) {
        next = each->next;
        char *survivor = trace_survivor(each->object);
        if (survivor)
            each->object = survivor;
        push(!survivor                                                     ? dead
             : trace.is_global || generation_of(survivor) == BLOCK_TENURED ? &all.old
                                                                           : &all.young,
             each);
    }
}

static void announce_arrivals(void)
{
    for (lgc_queue *queue = all.queues; queue; queue = queue->next) {
        if (!queue->has_arrivals)
            continue;
        queue->has_arrivals = false;
        atomic_fetch_add(&queue->arrivals, 1);
        os_wake(&queue->arrivals, INT_MAX);
    }
}

bool queues_revive_dead(struct tracer *leader)
{
    struct registration *lists[] = {all.young, trace_concerns_tenured() ? all.old : NULL};
    struct registration *dead = NULL;
    all.young = NULL;
    all.old = trace_concerns_tenured() ? NULL : all.old;
    sort_out(lists[0], &dead);
    sort_out(lists[1], &dead);
    for (struct registration *each = dead, *next; each; each = next) {
        next = each->next;
        each->object = tracer_reach(leader, each->object);
        each->next = NULL;
        *each->queue->end = each;
        each->queue->end = &each->next;
        each->queue->has_arrivals = true;
        trace.cleared_references[REFERENCE_FINAL]++;
    }
    if (dead)
        announce_arrivals();
    return dead != NULL;
}

static void visit_list(const struct registration *list, void (*visit)(char *object, void *context),
                       void *context)
{
    for (; list; list = list->next)
        visit(list->object, context);
}

void queues_visit_queued(void (*visit)(char *object, void *context), void *context)
{
    for (const lgc_queue *queue = all.queues; queue; queue = queue->next)
        visit_list(queue->first, visit, context);
}

void queues_visit_registered(void (*visit)(char *object, void *context), void *context)
{
    visit_list(all.young, visit, context);
    visit_list(all.old, visit, context);
}
