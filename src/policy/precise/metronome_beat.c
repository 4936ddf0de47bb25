#include "policy/precise/metronome_beat.h"

#include "options/options.h"
#include "os/clock.h"
#include "os/compiler.h"

#include <stdatomic.h>

#define WINDOW_NS (UTILIZATION_WINDOW_US * NS_PER_US)
#define TICK_NS NS_PER_MS
/* For a last step of work, and for the threads to resume. */
#define CLOSING_NS (150 * NS_PER_US)

enum {
    /* Of the collector's share. The program loses time in other ways too: page faults, and its barrier. */
    USED_PERCENT = 80,
    /* While the cycle is on schedule. The rest is for times in which the process has no processor. */
    CALM_PERCENT = 60,
    /* With quanta that have overrun. */
    MOST_PERCENT = 90,
    TICKS = 64,
};

_Static_assert((TICKS - 1) * TICK_NS > WINDOW_NS, "the ticks cover a window");

static struct {
    uint64_t quantum_ns;
    uint64_t budget_ns; /* for each window */
    _Atomic uint64_t next_ns;
    /* What has been charged, under the tick in which it ended. */
    struct {
        uint64_t number;
        uint64_t ns;
    } ticks[TICKS];
} beat;

static uint64_t calm_budget_ns(void)
{
    return beat.budget_ns / USED_PERCENT * CALM_PERCENT;
}

unsigned beat_init(uint64_t quantum_ns, unsigned utilization_percent)
{
    beat.budget_ns = WINDOW_NS / 100 * (100 - utilization_percent) / 100 * USED_PERCENT;
    /* A whole number of them, so that none of the budget is left over. */
    beat.quantum_ns = beat.budget_ns / ((beat.budget_ns + quantum_ns - 1) / quantum_ns);
    return (unsigned)max_size(calm_budget_ns() * 100 / WINDOW_NS, 1);
}

bool beat_is_due(void)
{
    return os_now_ns() >= atomic_load_explicit(&beat.next_ns, memory_order_relaxed);
}

uint64_t beat_deadline_ns(uint64_t start_ns)
{
    return start_ns + beat.quantum_ns - CLOSING_NS;
}

/* The earliest start of a quantum that keeps the window before its end within the budget. */
static uint64_t window_allows_ns(uint64_t newest_tick)
{
    uint64_t used_ns = beat.quantum_ns;
    for (uint64_t age = 0; age < min_size(TICKS, newest_tick); age++) {
        uint64_t tick = newest_tick - age;
        used_ns += beat.ticks[tick % TICKS].number == tick ? beat.ticks[tick % TICKS].ns : 0;
        if (used_ns > beat.budget_ns / USED_PERCENT * MOST_PERCENT)
            return (tick + 1) * TICK_NS + WINDOW_NS - beat.quantum_ns;
    }
    return 0;
}

void beat_charge(uint64_t start_ns, bool is_behind)
{
    uint64_t now_ns = os_now_ns();
    uint64_t tick = now_ns / TICK_NS;
    uint64_t ns = now_ns - start_ns;
    if (beat.ticks[tick % TICKS].number != tick)
        beat.ticks[tick % TICKS].ns = 0;
    beat.ticks[tick % TICKS].number = tick;
    beat.ticks[tick % TICKS].ns += ns;
    /* An even beat, which a long pause does not delay beyond its own window. */
    uint64_t budget_ns = is_behind ? beat.budget_ns : calm_budget_ns();
    uint64_t rest_ns = min_size(ns, beat.quantum_ns) * (WINDOW_NS - budget_ns) / budget_ns;
    atomic_store_explicit(&beat.next_ns, max_size(now_ns + rest_ns, window_allows_ns(tick)),
                          memory_order_relaxed);
}
