#include "jvm/sites/pace.h"

#include "jvm/agent.h"
#include "jvm/service.h"
#include "os/clock.h"

/* The JVM's own, by which the threads that exist have drawn their first distance. */
#define FIRST_INTERVAL_BYTES (512 * KIB)
#define LEAST_INTERVAL_BYTES (64 * KIB)
#define MOST_INTERVAL_BYTES (1024 * MIB)
/* The interval is reviewed when so much has been spent, or twice that could have been. */
#define WINDOW_NS (1500 * NS_PER_US)
/* The first samples cost the most, since all their frames are new, and a short program has no others. */
#define FIRST_WINDOW_NS (8 * NS_PER_MS)
/* An allowance for what cannot be timed: the JVM's slow path and its posting of the event. */
#define UNTIMED_NS (2 * NS_PER_US)

enum {
    /* Sampling gets 0.25% of the process's CPU time, and of one core at most. */
    TIME_PER_COST = 400,
    MOST_RISE = 4,
    MOST_FALL = 2,
};

static struct {
    atomic_size_t interval_bytes;
    atomic_bool is_adapting;
    /* Of the window. */
    _Atomic uint64_t spent_ns, limit_ns;
    uint64_t start_ns, start_cpu_ns;
} pace;

size_t pace_interval_bytes(void)
{
    return pace.interval_bytes;
}

uint64_t pace_begin_work(void)
{
    return pace.is_adapting ? os_thread_cpu_ns() : 0;
}

void pace_end_work(uint64_t start_ns)
{
    if (!start_ns)
        return;
    uint64_t cost_ns = os_thread_cpu_ns() - start_ns + UNTIMED_NS;
    uint64_t before_ns = atomic_fetch_add(&pace.spent_ns, cost_ns), limit_ns = pace.limit_ns;
    if (before_ns < limit_ns && before_ns + cost_ns >= limit_ns)
        service_wake();
}

static void set_interval(size_t bytes)
{
    (*agent.jvmti)->SetHeapSamplingInterval(agent.jvmti, (jint)bytes);
    pace.interval_bytes = bytes;
}

static void begin_window(size_t interval_bytes, uint64_t limit_ns)
{
    set_interval(min_size(max_size(interval_bytes, LEAST_INTERVAL_BYTES), MOST_INTERVAL_BYTES));
    pace.limit_ns = limit_ns;
    pace.spent_ns = 0;
    pace.start_ns = os_now_ns();
    pace.start_cpu_ns = os_read_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
}

static void adapt(void)
{
    uint64_t cpu_ns = os_read_clock_ns(CLOCK_PROCESS_CPUTIME_ID) - pace.start_cpu_ns;
    uint64_t allowed_ns = min_size(cpu_ns, os_now_ns() - pace.start_ns) / TIME_PER_COST + 1;
    uint64_t spent_ns = pace.spent_ns;
    if (spent_ns < pace.limit_ns && allowed_ns < MOST_FALL * pace.limit_ns)
        return;
    spent_ns = min_size(max_size(spent_ns, allowed_ns / MOST_FALL), allowed_ns * MOST_RISE);
    begin_window((size_t)((unsigned __int128)pace.interval_bytes * spent_ns / allowed_ns), WINDOW_NS);
}

void pace_review(void)
{
    size_t fixed_bytes = agent.options.sample_interval_bytes;
    bool was_adapting = atomic_exchange(&pace.is_adapting, !fixed_bytes);
    if (fixed_bytes)
        set_interval(fixed_bytes);
    else if (was_adapting)
        adapt();
    else
        begin_window(FIRST_INTERVAL_BYTES, FIRST_WINDOW_NS);
}

void pace_start(void)
{
    pace.is_adapting = false;
    pace_review();
}

/* The JVM has one interval for all agents. */
void pace_stop(void)
{
    set_interval(FIRST_INTERVAL_BYTES);
}
