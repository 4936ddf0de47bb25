#include "jvm/incident/rate.h"

#include "events/events.h"
#include "jvm/agent.h"
#include "os/lock.h"

static struct lock lock;

static struct rate {
    bool has_begun_one;
    uint64_t last_ns;
    uint64_t passed_over;
} rates[INCIDENT_KINDS];

bool rate_admit(struct incident *incident)
{
    uint64_t interval_ns = __atomic_load_n(&agent.options.incident_interval_ns, __ATOMIC_RELAXED);
    struct rate *rate = &rates[incident->kind];
    lock_acquire(&lock);
    incident->time_ns = events_now_ns();
    incident->passed_over = rate->passed_over++;
    bool is_admitted = !rate->has_begun_one || incident->time_ns - rate->last_ns >= interval_ns;
    if (is_admitted)
        *rate = (struct rate){true, incident->time_ns, 0};
    lock_release(&lock);
    return is_admitted;
}
