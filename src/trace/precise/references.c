#include "trace/precise/references.h"

#include "trace/address_map.h"

/* OpenJ9's default. */
enum {
    SOFT_LIFETIME_CYCLES = 32
};

/* The last link of a list, which is not NULL so that it shows its reference to be listed. */
#define LIST_END ((struct reference *)1)

/* The ephemerons that have one unreached key. With these a chain of them takes linear time. */
struct waiters {
    struct map_entry entry;
    struct reference *list;
};

static struct address_map waiting = {.entry_bytes = sizeof(struct waiters)};

/* Weak and soft references with unreached targets. */
static struct reference *undecided;
/* Ephemerons that the map had no memory for, which are looked at again and again instead. */
static struct reference *unwatched;

static void push(struct reference **list, struct reference *reference)
{
    reference->link = *list ?: LIST_END;
    *list = reference;
}

static struct reference *pop(struct reference **list)
{
    struct reference *reference = *list;
    if (reference)
        *list = reference->link == LIST_END ? NULL : reference->link;
    return reference;
}

static void move_all(struct reference **to, struct reference **from)
{
    for (struct reference *reference; (reference = pop(from));)
        push(to, reference);
}

bool reference_is_held_softly(const struct reference *reference, bool clears_soft)
{
    return header_type(reference->header) == LGC_TYPE_SOFT && !clears_soft &&
           trace.global_cycles - reference->last_read_cycles <= SOFT_LIFETIME_CYCLES;
}

static bool is_held_softly(const struct reference *reference)
{
    return trace.is_global ? reference_is_held_softly(reference, trace.clears_soft)
                           : header_type(reference->header) == LGC_TYPE_SOFT;
}

void references_discover(struct tracer *tracer, struct reference *reference)
{
    /* It may be scanned twice, even by two threads at once. */
    struct reference *unlisted = NULL;
    if (is_held_softly(reference))
        tracer_follow_field(tracer, &reference->key);
    else if (__atomic_compare_exchange_n(&reference->link, &unlisted, LIST_END, false, __ATOMIC_RELAXED,
                                         __ATOMIC_RELAXED))
        push(&tracer->references, reference);
}

void references_adopt(struct tracer *leader, struct tracer *helper)
{
    move_all(&leader->references, &helper->references);
}

static bool is_ephemeron(const struct reference *reference)
{
    return header_type(reference->header) == LGC_TYPE_EPHEMERON;
}

/* False if its key has not been reached. */
static bool try_to_keep(struct tracer *leader, struct reference *reference)
{
    char *key = value_object(reference->key);
    if (key && !trace_survivor(key))
        return false;
    reference->link = NULL;
    tracer_follow_field(leader, &reference->key);
    if (is_ephemeron(reference))
        tracer_follow_field(leader, &reference->value);
    return true;
}

static void await_key(struct reference *ephemeron)
{
    char *key = value_object(ephemeron->key);
    struct waiters *waiters = address_map_find(&waiting, key);
    if (!waiters) {
        waiters = address_map_add(&waiting, key);
        if (waiters)
            waiters->list = NULL;
    }
    push(waiters ? &waiters->list : &unwatched, ephemeron);
    trace.watches_keys = true;
}

bool references_resolve(struct tracer *leader)
{
    bool has_followed = false;
    move_all(&leader->references, &unwatched);
    for (struct reference *reference; (reference = pop(&leader->references));) {
        if (try_to_keep(leader, reference))
            has_followed |= is_ephemeron(reference);
        else if (is_ephemeron(reference))
            await_key(reference);
        else
            push(&undecided, reference);
    }
    return has_followed;
}

void references_wake(struct tracer *leader, const char *object)
{
    struct waiters *waiters = address_map_find(&waiting, object);
    if (waiters)
        move_all(&leader->references, &waiters->list);
}

void reference_clear(struct reference *reference)
{
    bool is_soft = header_type(reference->header) == LGC_TYPE_SOFT;
    trace.cleared_references[is_soft ? REFERENCE_SOFT : REFERENCE_WEAK]++;
    *reference = (struct reference){.header = reference->header, .link = REFERENCE_CLEARED};
}

static void decide(struct tracer *leader, struct reference **list)
{
    for (struct reference *reference; (reference = pop(list));)
        if (!try_to_keep(leader, reference))
            reference_clear(reference);
}

void references_finish(struct tracer *leader)
{
    trace.watches_keys = false;
    decide(leader, &undecided);
    decide(leader, &unwatched);
    for (uint32_t i = 0; i < waiting.count; i++)
        decide(leader, &((struct waiters *)waiting.entries.data)[i].list);
    address_map_truncate(&waiting, 0);
    address_map_reindex(&waiting);
}
