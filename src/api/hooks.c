/* The program's hooks: one listener that translates the collector's events. */
#include "api/management.h"
#include "heap/pools.h"
#include "os/buffer.h"
#include "policy/ledger.h"

/* A hook is its number, which is never used again. They may be added and removed while the world is
 * stopped, so their memory does not come from malloc. */
struct hook {
    uintptr_t number;
    uint64_t events;
    void (*notify)(const lgc_event *event, void *data);
    void *data;
};

/* In the order of their numbers. Guarded by the collector lock. */
static struct {
    struct listener listener;
    struct buffer entries;
    size_t count;
    uintptr_t last_number;
} hooks;

/* The first whose number is above this, or the end. */
static struct hook *hook_after(uintptr_t number)
{
    struct hook *hook = hooks.entries.data;
    for (size_t count = hooks.count; count;) {
        size_t half = count / 2;
        bool is_later = hook[half].number <= number;
        hook += is_later ? half + 1 : 0;
        count = is_later ? count - half - 1 : half;
    }
    return hook;
}

static struct hook *hooks_end(void)
{
    return (struct hook *)hooks.entries.data + hooks.count;
}

static lgc_event about_allocation(lgc_event_kind kind, struct allocation_record record)
{
    return (lgc_event){.kind = kind, .object = record.object, .type = record.type, .bytes = record.bytes};
}

static lgc_event about_unloading(lgc_event_kind kind, struct unloading_record record)
{
    return (lgc_event){.kind = kind, .type = record.type, .name = record.name, .data = record.data};
}

#define TRANSLATE(name, ...)                                                                                 \
    case EVENT_##name:                                                                                       \
        *result = (lgc_event){.kind = LGC_EVENT_##name, __VA_ARGS__};                                        \
        return true
#define TRANSLATE_BY(name, function, record)                                                                 \
    case EVENT_##name:                                                                                       \
        *result = function(LGC_EVENT_##name, record);                                                        \
        return true

/* False for an event that hooks do not get. */
static bool translate(const struct event *event, lgc_event *result)
{
    switch (event->type) {
        TRANSLATE(CYCLE_START);
        TRANSLATE(CYCLE_END);
        TRANSLATE(PAUSE_START);
        TRANSLATE(PAUSE_END);
        TRANSLATE(PHASE_START, .phase = (lgc_phase)event->phase);
        TRANSLATE(PHASE_END, .phase = (lgc_phase)event->phase);
        TRANSLATE(COMPACTION_START);
        TRANSLATE(HEAP_RESIZED, .bytes = event->resize.heap.capacity_bytes);
        TRANSLATE(THRESHOLD_CROSSED, .pool = event->crossing.pool,
                  .name = pools.entries[event->crossing.pool].name, .threshold = event->crossing.threshold,
                  .bytes = event->crossing.used_bytes);
        TRANSLATE_BY(ALLOCATION_SAMPLED, about_allocation, event->allocation);
        TRANSLATE_BY(ALLOCATION_IN_RANGE, about_allocation, event->allocation);
        TRANSLATE_BY(OUT_OF_MEMORY, about_allocation, event->allocation);
        TRANSLATE_BY(TYPE_UNLOADED, about_unloading, event->unloading);
        TRANSLATE_BY(LOADER_UNLOADED, about_unloading, event->unloading);
        TRANSLATE(REINITIALIZED);
        TRANSLATE(CYCLE_HALTED, .phase = (lgc_phase)event->cycle->halt.phase,
                  .name = event->cycle->halt.reason);
        TRANSLATE(CENSUS, .bytes = event->census->totals.bytes);
        TRANSLATE(CENSUS_ALERT, .alert = event->alert.kind, .name = event->alert.entry->name,
                  .bytes = event->alert.entry->bytes);
    default:
        return false;
    }
}

static void on_event(const struct event *event)
{
    lgc_event told;
    if (!hooks.count || !translate(event, &told))
        return;
    lgc_cycle cycle = management_describe_cycle(event->cycle);
    told.time_ns = event->time_ns;
    told.cycle = event->cycle ? &cycle : NULL;
    /* So that a hook which allocates is found out. */
    if (current_mutator)
        current_mutator->inlined.limit = NULL;
    /* The collector lock is held, and the thread may be in the middle of any call. */
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    /* Where cycles overlap, the event says which one is meant. */
    const struct cycle_record *outer_cycle = ledger.current;
    ledger.current = event->cycle ?: outer_cycle;
    /* Each call may add and remove hooks. Those that it adds begin with the next event. */
    uintptr_t last_number = hooks.last_number;
    for (const struct hook *hook = hook_after(0); hook < hooks_end() && hook->number <= last_number;) {
        uintptr_t number = hook->number;
        if (hook->events & LGC_EVENT_BIT(told.kind))
            hook->notify(&told, hook->data);
        hook = hook_after(number);
    }
    ledger.current = outer_cycle;
    pthread_setcancelstate(cancel_state, NULL);
}

lgc_hook *lgc_hook_add(uint64_t events, void (*notify)(const lgc_event *event, void *data), void *data)
{
    REQUIRE(notify, "the function is NULL");
    MANAGEMENT_LOCK();
    if (!hooks.listener.notify) {
        hooks.listener = (struct listener){.notify = on_event, .runs_program = true};
        events_listen(&hooks.listener);
    }
    uintptr_t number = 0;
    if (buffer_reserve(&hooks.entries, (hooks.count + 1) * sizeof(struct hook))) {
        number = ++hooks.last_number;
        *hooks_end() = (struct hook){number, events, notify, data};
        hooks.count++;
    }
    collector_unlock();
    return (lgc_hook *)number;
}

void lgc_hook_remove(lgc_hook *handle)
{
    if (!handle)
        return;
    MANAGEMENT_LOCK();
    struct hook *hook = hook_after((uintptr_t)handle - 1);
    REQUIRE(hook < hooks_end() && hook->number == (uintptr_t)handle,
            "the hook was removed twice, or never added");
    hooks.count--;
    memmove(hook, hook + 1, (size_t)(hooks_end() - hook) * sizeof *hook);
    collector_unlock();
}
