#include "policy/precise/metronome_crew.h"

#include "os/cpu.h"
#include "policy/kickoff.h"
#include "policy/overlap.h"
#include "trace/helpers.h"
#include "trace/precise/shade.h"

/* Less is marked in a few quanta anyway. */
#define LEAST_SHARED_WORK_BYTES (4 * MIB)
/* Waking them takes about this long. */
#define LEAST_SHARED_NS (100 * NS_PER_US)

enum {
    /* Short, because the quantum waits for the last step. */
    STEP_ENTRIES = 1024
};

static struct {
    bool is_gathered;
    atomic_size_t bytes;
} crew;

void crew_gather(struct cycle *cycle)
{
    unsigned count = collector.markers_at_checkpoint ? 0 : collector_marker_limit() - 1;
    crew.is_gathered = count && (collector.fixed_team ||
                                 cycle->record.concurrent.expected_work_bytes >= LEAST_SHARED_WORK_BYTES);
    if (!crew.is_gathered || background_alive() >= count)
        return;
    helpers_dismiss(0);
    background_run(NULL, count);
}

static bool has_work(void)
{
    return __atomic_load_n(&marking.ready.count, __ATOMIC_RELAXED) != 0;
}

/* It never gives up, since another's step may hold all the work and sleeping would take longer. */
static bool help(struct marker *marker)
{
    if (has_work())
        atomic_fetch_add_explicit(&crew.bytes, shade_step(marker, STEP_ENTRIES, true), memory_order_relaxed);
    else
        cpu_relax();
    return true;
}

void crew_mark(struct cycle *cycle, uint64_t deadline_ns)
{
    uint64_t start_ns = os_now_ns();
    if (!crew.is_gathered || marking.watches_keys || !has_work() || start_ns + LEAST_SHARED_NS > deadline_ns)
        return;
    crew.is_gathered = false;
    marking.is_shared = true;
    background_run(help, 0);
    background_release();
    size_t own_bytes = 0;
    while (!marking_is_idle() && os_now_ns() < deadline_ns)
        if (has_work())
            own_bytes += shade_step(cycle->marker, STEP_ENTRIES, true);
    background_hold();
    background_stop();
    marking.is_shared = false;
    gray_move(&marking.ready, &marking.waiting);
    size_t bytes = atomic_exchange(&crew.bytes, 0);
    cycle->record.concurrent.traced_by_program_bytes += own_bytes;
    cycle->record.concurrent.traced_in_background_bytes += bytes;
    kickoff_note_work(own_bytes + bytes, os_now_ns() - start_ns);
}
