#include "policy/fallback.h"

#include "heap/sticky.h"
#include "heap/written.h"
#include "os/output.h"
#include "policy/collector.h"
#include "policy/kickoff.h"

static bool has_explained;

bool fallback_is_needless(void)
{
    if (written_start() && written_check())
        return true;
    if (!has_explained) {
        has_explained = true;
        kickoff_rules.least_work_bytes = SIZE_MAX;
        collector.paces_cycles = sticky.is_wanted = false;
        written_end();
        const char *reason = os_dirty_loss_text(written_loss());
        os_print(OS_STANDARD_ERROR, "lucidgc: policy %s falls back to full marking: %s\n",
                 collector.policy->name, reason);
        events_emit((struct event){.type = EVENT_FALLBACK, .reason = reason});
    }
    return false;
}
