#include "api/recorder.h"

#include "api/census.h"
#include "api/control.h"
#include "api/management.h"
#include "heap/pools.h"
#include "observe/census.h"
#include "observe/live.h"
#include "observe/sites.h"
#include "observe/statistics.h"
#include "trace/world.h"

#include <errno.h>
#include <string.h>

/* A site's error is the root of this over its bytes: 5% for 50 MB. */
#define DEFAULT_SAMPLE_INTERVAL_BYTES (128 * KIB)

_Static_assert((int)MOST_POOLS <= MOST_DESCRIBED_POOLS, "every pool has a place");

static bool has_begun;

void recorder_describe(struct description *description)
{
    management_describe_config(&description->config);
    description->door = live_figures.door;
    description->has_regions = pools.layout == POOLS_REGIONS;
    description->heap_base = space.base;
    description->pool_count = pools.count;
    for (unsigned index = 0; index < pools.count; index++) {
        description->pools[index].name = pools.entries[index].name;
        description->pools[index].parts = pools.entries[index].parts;
    }
}

static enum statistics_level wanted_statistics(void)
{
    enum switch_choice choice = engine.options.allocation_statistics;
    if (outputs_has(LGC_OUTPUT_TGC) || choice == SWITCH_ON)
        return STATISTICS_COMPLETE;
    return outputs_has(LGC_OUTPUT_JFR) && choice != SWITCH_OFF ? STATISTICS_OCCASIONAL : STATISTICS_OFF;
}

bool recorder_wants_sites(void)
{
    const struct options *options = &engine.options;
    return options->sites ? options->sites == SWITCH_ON : options->census || outputs_has(LGC_OUTPUT_PPROF);
}

static void review_allocation_paths(void)
{
    FOR_EACH_MUTATOR (mutator)
        __atomic_store_n(&mutator->inlined.largest_inline_bytes, 0, __ATOMIC_RELAXED);
    door_review_settings();
}

static void review_observers(void)
{
    events_want_system_time = outputs_has(LGC_OUTPUT_JFR) || outputs_has(LGC_OUTPUT_VERBOSE_GC);
    if (!has_begun)
        return;
    statistics_set_level(wanted_statistics());
    census_review(&engine.options);
    sites_set_interval(
        recorder_wants_sites() ? engine.options.sample_interval_bytes ?: DEFAULT_SAMPLE_INTERVAL_BYTES : 0);
}

void recorder_review(void)
{
    review_observers();
    control_review();
}

bool recorder_start(const struct output_orders *orders, lgc_error *error)
{
    static const char keys[OUTPUT_COUNT][sizeof "verbose-gc"] = {"jfr", "verbose-gc", "tgc", "pprof", "dump"};
    int saved_errno = errno;
    struct output_fault fault = outputs_start(orders);
    errno = saved_errno;
    review_observers();
    return !fault.error ||
           refuse_call(error, "cannot write the %s file \"%.300s\": %s", keys[fault.which],
                       orders->names[fault.which],
                       fault.error == ESPIPE ? "it must be a regular file" : strerrordesc_np(fault.error));
}

static void report_last_round(void)
{
    if (outputs_has(LGC_OUTPUT_JFR) || outputs_has(LGC_OUTPUT_TGC))
        statistics_report_so_far();
    if (outputs_has(LGC_OUTPUT_JFR))
        sites_report_live();
}

void recorder_stop_file(lgc_output which)
{
    int saved_errno = errno;
    if (which != LGC_OUTPUT_VERBOSE_GC && outputs_has(which))
        report_last_round();
    outputs_stop(which);
    errno = saved_errno;
    review_observers();
}

void recorder_close(void)
{
    int saved_errno = errno;
    for (lgc_output which = 0; which < OUTPUT_COUNT; which++)
        outputs_stop(which);
    errno = saved_errno;
}

void recorder_stop_files(void)
{
    report_last_round();
    recorder_close();
    review_observers();
}

static struct output_orders orders_in(const struct options *options, bool is_explicit)
{
    /* As in OpenJ9, a level alone means standard error. */
    bool has_only_level = !options->tgc_path[0] && options->tgc_level && !outputs_has(LGC_OUTPUT_TGC);
    return (struct output_orders){{options->jfr_path, options->verbose_gc_path,
                                   has_only_level ? "-" : options->tgc_path, options->pprof_path,
                                   options->dump_path},
                                  0,
                                  is_explicit};
}

bool recorder_start_files(const struct options *options, bool is_explicit, lgc_error *error)
{
    struct output_orders orders = orders_in(options, is_explicit);
    return recorder_start(&orders, error);
}

bool recorder_open(lgc_error *error)
{
    struct output_orders all = orders_in(&engine.options, false);
    outputs_init(&engine.options, recorder_describe);
    bool has_names = false;
    for (lgc_output which = 0; which < OUTPUT_COUNT; which++)
        has_names |= all.names[which][0] != '\0';
    if (!has_names)
        return true;
    if (!outputs_run_is_under_way())
        return recorder_start(&all, error);
    /* In the middle of a run, stopping a program would be the greater harm. */
    for (lgc_output which = 0; which < OUTPUT_COUNT; which++) {
        struct output_orders one = {0};
        one.names[which] = all.names[which];
        recorder_start(&one, NULL);
    }
    return true;
}

static void set_name(char name[LIVE_NAME_BYTES], const char *text)
{
    strncpy(name, text, LIVE_NAME_BYTES - 1);
}

static void name_live_figures(const char *door)
{
    struct live_figures *figures = &live_figures;
    figures->start_unix_ns = events_origin_unix_ns();
    set_name(figures->version, LUCIDGC_VERSION);
    set_name(figures->door, door);
    set_name(figures->policy, collector.policy->name);
    FOR_EACH_POOL (pool)
        set_name(figures->pools[figures->pool_count++].name, pool->name);
    for (int is_local = collector.policy->scavenge != NULL; is_local >= 0; is_local--) {
        struct live_collector *shown = &figures->collectors[figures->collector_count++];
        set_name(shown->name, management_collector_name(is_local));
        shown->is_local = (uint64_t)is_local;
    }
}

void recorder_begin(const char *door)
{
    int saved_errno = errno;
    has_begun = true;
    name_live_figures(door);
    live_count_cycles();
    statistics_init(&engine.options, review_allocation_paths);
    outputs_introduce();
    recorder_review();
    errno = saved_errno;
}

void recorder_after_fork_in_child(void)
{
    int saved_errno = errno;
    if (outputs_has_any())
        outputs_leave_to_parent();
    control_after_fork_in_child();
    sites_after_fork_in_child();
    errno = saved_errno;
}
