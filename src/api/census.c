#include "api/census.h"

#include "api/management.h"
#include "api/recorder.h"
#include "observe/census.h"
#include "observe/dump_graph.h"
#include "observe/references.h"
#include "trace/world.h"

static bool survey(lgc_error *error)
{
    int fault = census_survey();
    return !fault || refuse_call(error, "no census can be taken: %s", dump_error_text(fault));
}

bool census_take(unsigned flags, const char *reason, lgc_error *error)
{
    uint64_t earlier_id = census_last()->totals.cycle_id;
    census_request(flags);
    bool has_run =
        collector.policy->collect ? management_collect_now(CAUSE_CENSUS, reason, error) : survey(error);
    census_withdraw_request();
    return has_run && (census_last()->totals.cycle_id != earlier_id ||
                       refuse_call(error, "there was no memory to take a census in"));
}

void lgc_set_census(bool enabled)
{
    MANAGEMENT_LOCK();
    engine.options.census = enabled;
    recorder_review();
    collector_unlock();
}

bool lgc_census_is_on(void)
{
    MANAGEMENT_LOCK();
    bool is_on = engine.options.census;
    collector_unlock();
    return is_on;
}

struct census_call {
    unsigned flags;
    lgc_error *error;
};

static void *take_running(void *context)
{
    const struct census_call *call = context;
    MANAGEMENT_LOCK();
    bool is_taken = events_are_being_told()
                        ? refuse_call(call->error, "lgc_take_census cannot be called from a hook")
                        : census_take(call->flags, "requested", call->error);
    collector_unlock();
    return is_taken ? context : NULL;
}

bool lgc_take_census(unsigned flags, lgc_error *error)
{
    door_require_start(__func__);
    if (flags & ~(unsigned)LGC_CENSUS_REFERENCES)
        return refuse_call(error, "%s: the flags %#x include an unknown one", __func__, flags);
    struct census_call call = {flags, error};
    return (current_mutator ? mutator_run_unblocked(current_mutator, take_running, &call)
                            : take_running(&call)) != NULL;
}

static void copy_items(void *to, size_t capacity, size_t to_bytes, const void *from, size_t count,
                       size_t from_bytes)
{
    for (size_t i = 0; i < min_size(capacity, count); i++)
        copy_struct((char *)to + i * to_bytes, to_bytes, (const char *)from + i * from_bytes, from_bytes);
}

size_t lgc_get_census(lgc_census *census, size_t census_bytes, lgc_census_entry *entries, size_t capacity,
                      size_t entry_bytes)
{
    MANAGEMENT_LOCK();
    struct census_record last = *census_last();
    copy_struct(census, census ? census_bytes : 0, &last.totals, sizeof last.totals);
    copy_items(entries, capacity, entry_bytes, last.entries, last.count, sizeof *last.entries);
    collector_unlock();
    return last.count;
}

size_t lgc_get_type_references(lgc_type_reference *references, size_t capacity, size_t reference_bytes)
{
    MANAGEMENT_LOCK();
    struct references_record last = references_last();
    copy_items(references, capacity, reference_bytes, last.entries, last.count, sizeof *last.entries);
    collector_unlock();
    return last.count;
}
