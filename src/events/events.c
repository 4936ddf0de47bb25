#include "events/events.h"

#include "os/clock.h"

#include <errno.h>

bool events_want_system_time;

static struct listener *listeners;
static uint64_t origin_ns;
static uint64_t origin_unix_ns;
static unsigned emission_depth;

#define AS_NAME(enumerator, name) [enumerator] = (name),
#define NAME_OR_NULL(names, value) ((size_t)(value) < sizeof(names) / sizeof *(names) ? (names)[value] : NULL)

const char *cycle_type_name(enum cycle_type type)
{
    static const char *const names[] = {CYCLE_TYPES(AS_NAME)};
    return NAME_OR_NULL(names, type);
}

const char *cycle_cause_name(enum cycle_cause cause)
{
    static const char *const names[] = {CYCLE_CAUSES(AS_NAME)};
    return NAME_OR_NULL(names, cause);
}

const char *phase_name(enum phase phase)
{
    static const char *const names[] = {PHASES(AS_NAME)};
    return NAME_OR_NULL(names, phase);
}

const char *unfinished_work_name(unsigned work)
{
    static const char names[][sizeof "card cleaning"] = {"tracing", "type scanning", "card cleaning",
                                                         "sweeping"};
    return names[__builtin_ctz(work)];
}

const char *statistics_moment_name(enum statistics_moment moment)
{
    static const char names[][sizeof "Before compaction"] = {"Before GC", "Before compaction", "After GC",
                                                             "End of output"};
    return names[moment];
}

const char *area_name(lgc_area area)
{
    static const char names[][sizeof "tenured-SOA"] = {"nursery", "tenured", "tenured-SOA", "tenured-LOA"};
    return names[area];
}

struct heap_summary heap_parts_sum(const struct heap_parts *parts, unsigned set)
{
    struct heap_summary sum = {0};
    for (enum heap_part part = 0; part < PART_COUNT; part++) {
        sum.used_bytes += set >> part & 1 ? parts->of[part].used_bytes : 0;
        sum.capacity_bytes += set >> part & 1 ? parts->of[part].capacity_bytes : 0;
    }
    return sum;
}

void events_init(void)
{
    origin_ns = os_now_ns();
    origin_unix_ns = os_read_clock_ns(CLOCK_REALTIME);
}

uint64_t events_origin_unix_ns(void)
{
    return origin_unix_ns;
}

uint64_t events_now_ns(void)
{
    return os_now_ns() - origin_ns;
}

void events_listen(struct listener *listener)
{
    struct listener **link = &listeners;
    while (listener->runs_program && *link && !(*link)->runs_program)
        link = &(*link)->next;
    listener->next = *link;
    *link = listener;
}

void events_emit(struct event event)
{
    if (!event.time_ns)
        event.time_ns = events_now_ns();
    int saved_errno = errno;
    emission_depth++;
    for (const struct listener *listener = listeners; listener; listener = listener->next)
        listener->notify(&event);
    emission_depth--;
    errno = saved_errno;
}

bool events_are_being_told(void)
{
    return emission_depth != 0;
}
