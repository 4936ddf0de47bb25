#include "trace/precise/queues.h"

#include "os/clock.h"

#include <limits.h>
#include <stdlib.h>

/* Each may cost two misses. */
enum {
    SLICE_REGISTRATIONS = 64
};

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
    struct registration *unsliced;
    atomic_uint arrivals; /* what threads wait on */
    bool has_arrivals;    /* that they have not been told of */
    lgc_queue *next;
};

enum list {
    YOUNG, /* a scavenge looks at these alone */
    OLD,
    /* The others are for a cycle that works in slices. */
    UNJUDGED_YOUNG,
    UNJUDGED_OLD,
    DEAD,
    REVIVED,
    LIST_COUNT,
};

/* Guarded by the lock, which is never held at a safepoint. */
static struct {
    struct lock lock;
    lgc_queue *queues;
    struct registration *lists[LIST_COUNT];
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
    push(&all.lists[YOUNG], registration);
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
    for (enum list list = 0; list < LIST_COUNT; list++)
        forget_registrations(&all.lists[list], queue);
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
        queue->unsliced = queue->unsliced == first ? first->next : queue->unsliced;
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
             : trace.is_global || generation_of(survivor) == BLOCK_TENURED ? &all.lists[OLD]
                                                                           : &all.lists[YOUNG],
             each);
    }
}

static void enqueue(struct registration *registration)
{
    lgc_queue *queue = registration->queue;
    registration->next = NULL;
    *queue->end = registration;
    queue->end = &registration->next;
    queue->has_arrivals = true;
    trace.cleared_references[REFERENCE_FINAL]++;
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
    struct registration *lists[] = {all.lists[YOUNG], trace_concerns_tenured() ? all.lists[OLD] : NULL};
    struct registration *dead = NULL;
    all.lists[YOUNG] = NULL;
    all.lists[OLD] = trace_concerns_tenured() ? NULL : all.lists[OLD];
    sort_out(lists[0], &dead);
    sort_out(lists[1], &dead);
    for (struct registration *each = dead, *next; each; each = next) {
        next = each->next;
        each->object = tracer_reach(leader, each->object);
        enqueue(each);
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
    for (enum list list = 0; list < LIST_COUNT; list++)
        visit_list(all.lists[list], visit, context);
}

void queues_begin_slices(void)
{
    for (lgc_queue *queue = all.queues; queue; queue = queue->next)
        queue->unsliced = queue->first;
}

bool queues_visit_queued_slice(void (*visit)(char *object, void *context), void *context)
{
    size_t count = 0;
    for (lgc_queue *queue = all.queues; queue && !count; queue = queue->next)
        for (; queue->unsliced && count < SLICE_REGISTRATIONS;
             queue->unsliced = queue->unsliced->next, count++)
            visit(queue->unsliced->object, context);
    return count != 0;
}

static struct registration *pop(enum list list)
{
    struct registration *first = all.lists[list];
    if (first)
        all.lists[list] = first->next;
    return first;
}

void queues_begin_judging(void)
{
    all.lists[UNJUDGED_YOUNG] = all.lists[YOUNG];
    all.lists[UNJUDGED_OLD] = all.lists[OLD];
    all.lists[YOUNG] = all.lists[OLD] = NULL;
}

bool queues_judge_slice(void)
{
    size_t count = 0;
    for (struct registration *each;
         count < SLICE_REGISTRATIONS && (each = pop(UNJUDGED_YOUNG) ?: pop(UNJUDGED_OLD)); count++)
        push(&all.lists[object_is_marked(each->object) ? OLD : DEAD], each);
    return count != 0;
}

bool queues_revive_slice(void (*reach)(char *object, void *context), void *context)
{
    size_t count = 0;
    for (struct registration *each; count < SLICE_REGISTRATIONS && (each = pop(DEAD)); count++) {
        reach(each->object, context);
        push(&all.lists[REVIVED], each);
    }
    return count != 0;
}

bool queues_enter_slice(void)
{
    size_t count = 0;
    for (struct registration *each; count < SLICE_REGISTRATIONS && (each = pop(REVIVED)); count++)
        enqueue(each);
    if (!count)
        announce_arrivals();
    return count != 0;
}

void queues_abandon_slices(void)
{
    for (enum list list = UNJUDGED_YOUNG; list < LIST_COUNT; list++)
        for (struct registration *each; (each = pop(list));)
            push(&all.lists[OLD], each);
}
