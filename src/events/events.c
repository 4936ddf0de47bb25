#include "events/events.h"

#include "os/clock.h"

static struct listener *listeners;
static uint64_t origin_ns;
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

void events_init(void)
{
    origin_ns = os_now_ns();
}

uint64_t events_now_ns(void)
{
    return os_now_ns() - origin_ns;
}

void events_listen(struct listener *listener)
{
    listener->next = listeners;
    listeners = listener;
}

void events_emit(struct event event)
{
    if (!event.time_ns)
        event.time_ns = events_now_ns();
    emission_depth++;
    for (const struct listener *listener = listeners; listener; listener = listener->next)
        listener->notify(&event);
    emission_depth--;
}

bool events_are_being_told(void)
{
    return emission_depth != 0;
}
