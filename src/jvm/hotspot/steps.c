#include "jvm/hotspot/steps.h"

#include "jvm/hotspot/collector.h"

enum {
    /* Before it, the pause that is counted is Cleanup. */
    FIRST_RELEASE_TO_COUNT_REMARK = 25
};

static struct {
    bool is_first;          /* so it is no Cleanup */
    bool has_counted_first; /* as an update of an earlier release might */
    bool awaits_cleanup;
} steps;

enum collection_step steps_name(bool is_counted)
{
    steps.has_counted_first |= steps.is_first && is_counted;
    steps.is_first = false;
    bool counts_remark = jvm_collector.release >= FIRST_RELEASE_TO_COUNT_REMARK || steps.has_counted_first;
    bool is_cleanup = steps.awaits_cleanup && is_counted != counts_remark;
    steps.awaits_cleanup = is_counted == counts_remark;
    return is_cleanup ? STEP_CLEANUP : STEP_REMARK;
}

void steps_start_over(void)
{
    steps.is_first = true;
    steps.awaits_cleanup = false;
}
