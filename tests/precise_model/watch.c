#include "watch.h"

#include "run.h"

#include <inttypes.h>
#include <lucidgc/management.h>

/* The IDs of the open cycles, or 0. Hooks run one at a time. */
static uint64_t global_id, local_id;
static _Atomic bool marks;

static bool is_local(const lgc_cycle *cycle)
{
    return cycle->type == LGC_CYCLE_SCAVENGE || cycle->type == LGC_CYCLE_PARTIAL;
}

static void note_start(const lgc_cycle *cycle, uint64_t *open_id)
{
    REQUIRE(!*open_id && !local_id, "cycle %" PRIu64 " began inside one that it cannot overlap", cycle->id);
    *open_id = cycle->id;
    tallies.overlapping_scavenges += marks;
}

static void note_end(const lgc_cycle *cycle, uint64_t *open_id)
{
    REQUIRE(is_local(cycle) || !marks, "cycle %" PRIu64 " ended before its marking", cycle->id);
    *open_id = 0;
    tallies.ended_cycles++;
    tallies.old_evacuations += cycle->type == LGC_CYCLE_PARTIAL && cycle->compacted_bytes > 0;
}

static void note(const lgc_event *event, void *unused)
{
    (void)unused;
    const lgc_cycle *cycle = event->cycle;
    uint64_t *open_id = is_local(cycle) ? &local_id : &global_id;
    if (event->kind == LGC_EVENT_CYCLE_START)
        note_start(cycle, open_id);
    lgc_cycle current;
    lgc_get_current_cycle(&current, sizeof current);
    REQUIRE(cycle->id == *open_id && current.id == *open_id,
            "event %d of cycle %" PRIu64 " came as of %" PRIu64 ", with %" PRIu64 " as the current one",
            event->kind, *open_id, cycle->id, current.id);
    if (event->kind == LGC_EVENT_CYCLE_END) {
        note_end(cycle, open_id);
    } else if (event->kind == LGC_EVENT_CYCLE_HALTED) {
        tallies.halted_cycles++;
    } else if (event->phase == LGC_PHASE_CONCURRENT_MARK) {
        marks = event->kind == LGC_EVENT_PHASE_START;
        tallies.concurrent_cycles += marks;
    }
}

void watch_cycles(void)
{
    uint64_t events = LGC_EVENT_BIT(LGC_EVENT_CYCLE_START) | LGC_EVENT_BIT(LGC_EVENT_CYCLE_END) |
                      LGC_EVENT_BIT(LGC_EVENT_PAUSE_START) | LGC_EVENT_BIT(LGC_EVENT_PAUSE_END) |
                      LGC_EVENT_BIT(LGC_EVENT_PHASE_START) | LGC_EVENT_BIT(LGC_EVENT_PHASE_END) |
                      LGC_EVENT_BIT(LGC_EVENT_CYCLE_HALTED);
    REQUIRE(lgc_hook_add(events, note, NULL), "no hook");
}

bool is_marking(void)
{
    return marks;
}
