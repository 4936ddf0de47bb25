#include "policy/ages.h"

#include "policy/sticky_sizing.h"
#include "trace/rescan.h"
#include "trace/verify.h"
#include "trace/verify_pages.h"

/* Adds the cells that were kept for stopped threads, which are no survivors, to `unused`. */
static void begin_generation(struct sticky_count *unused)
{
    FOR_EACH_MUTATOR (mutator)
        sticky_rejuvenate_bins(&mutator->allocator, unused);
    sticky_protect();
    if (collector.verify)
        verify_pages_remember();
}

void ages_sweep_young(struct cycle *cycle, struct sticky_count old)
{
    struct survivors all = sticky_sweep();
    begin_generation(&old);
    if (collector.verify)
        verify_after_sweeping();
    cycle->record.promoted_objects = excess(all.objects, old.objects);
    cycle->record.promoted_bytes = excess(all.scanned_bytes + all.pointer_free_bytes, old.bytes);
    sticky_sizing_after_scavenge(cycle);
}

struct survivors ages_sweep_all(const struct cycle *cycle, bool thorough)
{
    sticky.has_ages = true;
    struct survivors survivors = heap_begin_sweep(thorough);
    sticky_settle_ages(rescan_hand_over_protection());
    begin_generation(&(struct sticky_count){0});
    sticky_sizing_after_global(cycle);
    return survivors;
}
