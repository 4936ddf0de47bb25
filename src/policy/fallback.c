#include "policy/fallback.h"

#include "heap/sticky.h"
#include "heap/written.h"
#include "os/output.h"
#include "policy/collector.h"
#include "policy/kickoff.h"
#include "policy/overlap.h"

static bool has_explained;

/* What the policy had set when it was suspended. */
static struct {
    size_t least_work_bytes;
    bool wants_ages;
} suspended;

static void mark_in_full(void)
{
    kickoff_rules.least_work_bytes = SIZE_MAX;
    sticky.is_wanted = false;
    __atomic_store_n(&collector.paces_cycles, false, __ATOMIC_RELAXED);
}

bool fallback_is_needless(void)
{
    if (written_start() && written_check())
        return true;
    if (!has_explained && written_loss() != OS_DIRTY_SUSPENDED) {
        has_explained = true;
        mark_in_full();
        written_end();
        const char *reason = os_dirty_loss_text(written_loss());
        os_print(OS_STANDARD_ERROR, "lucidgc: policy %s falls back to full marking: %s\n",
                 collector.policy->name, reason);
        events_emit((struct event){.type = EVENT_FALLBACK, .reason = reason});
    }
    return false;
}

void fallback_begin_checkpoint(void)
{
    if (overlap.cycle || !written_suspend())
        return;
    suspended.least_work_bytes = kickoff_rules.least_work_bytes;
    suspended.wants_ages = sticky.is_wanted;
    mark_in_full();
}

void fallback_end_checkpoint(void)
{
    if (written_loss() != OS_DIRTY_SUSPENDED)
        return;
    written_resume();
    if (!fallback_is_needless())
        return;
    kickoff_rules.least_work_bytes = suspended.least_work_bytes;
    sticky.is_wanted = suspended.wants_ages;
    __atomic_store_n(&collector.paces_cycles, true, __ATOMIC_RELEASE);
}
