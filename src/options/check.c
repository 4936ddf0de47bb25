#include "options/refusal.h"
#include "options/size.h"

static bool check_order(const char *lower_key, size_t lower_bytes, const char *upper_key, size_t upper_bytes,
                        struct options_error *error)
{
    if (upper_bytes == 0 || lower_bytes <= upper_bytes)
        return true;
    return refuse(error, "%s %s is above %s %s; lower the first or raise the second", lower_key,
                  size_name(lower_bytes).text, upper_key, size_name(upper_bytes).text);
}

static bool check_heap(const struct options *options, struct options_error *error)
{
    static const char keys[][sizeof "initial-heap"] = {"min-heap", "initial-heap", "softmx", "max-heap"};
    const size_t bytes[] = {options->min_heap_bytes, options->initial_heap_bytes, options->softmx_bytes,
                            options->max_heap_bytes};
    for (size_t upper = sizeof bytes / sizeof bytes[0] - 1; upper > 0; upper--)
        for (size_t lower = 0; lower < upper; lower++)
            if (!check_order(keys[lower], bytes[lower], keys[upper], bytes[upper], error))
                return false;
    return true;
}

static bool check_below_max_heap(const struct options *options, const char *key, size_t bytes,
                                 struct options_error *error)
{
    if (options->max_heap_bytes == 0 || bytes < options->max_heap_bytes)
        return true;
    return refuse(error, "%s %s is not below max-heap %s; lower the first or raise the second", key,
                  size_name(bytes).text, size_name(options->max_heap_bytes).text);
}

static bool check_nursery(const struct options *options, struct options_error *error)
{
    const char *min_key = options->min_nursery_bytes ? "min-nursery" : "nursery";
    const char *max_key = options->max_nursery_bytes ? "max-nursery" : "nursery";
    size_t min_bytes = options->min_nursery_bytes ? options->min_nursery_bytes : options->nursery_bytes;
    size_t max_bytes = options->max_nursery_bytes ? options->max_nursery_bytes : options->nursery_bytes;
    return check_order(min_key, min_bytes, max_key, max_bytes, error) &&
           check_below_max_heap(options, max_key, max_bytes, error) &&
           check_below_max_heap(options, min_key, min_bytes, error);
}

static bool check_concurrency(const struct options *options, struct options_error *error)
{
    enum policy_choice policy = options->policy;
    if (options->concurrent_mark == SWITCH_OFF && policy >= POLICY_OPTAVGPAUSE)
        return refuse(error, "concurrent-mark can be off only under policy gencon; leave it out, or choose "
                             "gencon or optthruput");
    if (options->concurrent_mark == SWITCH_ON && (policy == POLICY_OPTTHRUPUT || policy == POLICY_NOGC))
        return refuse(error, "this policy never marks concurrently; leave concurrent-mark out, or choose "
                             "optavgpause or gencon");
    return true;
}

static bool check_quantum(const struct options *options, struct options_error *error)
{
    if (options->policy != POLICY_METRONOME)
        return true;
    if (options->pause_target_ns && options->quantum_ns > options->pause_target_ns)
        return refuse(error, "quantum is above pause-target; lower the first, or leave one of them out");
    uint64_t share_us = UTILIZATION_WINDOW_US / 100 * (100 - options->utilization);
    if (options->utilization && (options->quantum_ns ?: options->pause_target_ns) > share_us * 1000)
        return refuse(
            error,
            "utilization %u leaves the collector %lu.%lu ms of every 60, which is less than the %s; "
            "lower one of them",
            options->utilization, share_us / 1000, share_us % 1000 / 100,
            options->quantum_ns ? "quantum" : "pause-target");
    return true;
}

bool options_check(const struct options *options, struct options_error *error)
{
    if (options->policy == POLICY_NOGC && options->collect_every_bytes)
        return refuse(error, "collect-every has no effect under policy nogc; leave one of them out");
    if (options->max_tenure && options->initial_tenure > options->max_tenure)
        return refuse(error, "initial-tenure %u is above max-tenure %u; lower the first or raise the second",
                      options->initial_tenure, options->max_tenure);
    return check_heap(options, error) && check_nursery(options, error) && check_concurrency(options, error) &&
           check_quantum(options, error);
}
