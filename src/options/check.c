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

bool options_check(const struct options *options, struct options_error *error)
{
    if (options->policy == POLICY_NOGC && options->collect_every_bytes)
        return refuse(error, "collect-every has no effect under policy nogc; leave one of them out");
    return check_order("initial-heap", options->initial_heap_bytes, "max-heap", options->max_heap_bytes,
                       error) &&
           check_order("softmx", options->softmx_bytes, "max-heap", options->max_heap_bytes, error) &&
           check_order("initial-heap", options->initial_heap_bytes, "softmx", options->softmx_bytes, error);
}
