#include "sites/harness/sites.h"

#include <math.h>
#include <string.h>

struct search {
    const char *function;
    struct sum sum;
};

static bool has_function(const lgc_site *site, const char *function)
{
    for (size_t index = 0; index < site->frame_count; index++) {
        const char *name = lgc_site_frame_at(site, index).function;
        if (name && strcmp(name, function) == 0)
            return true;
    }
    return false;
}

static void add(const lgc_site *site, void *data)
{
    struct search *search = data;
    struct sum *sum = &search->sum;
    if (!has_function(site, search->function))
        return;
    sum->allocated_objects += site->allocated_objects;
    sum->allocated_bytes += site->allocated_bytes;
    sum->live_objects += site->live_objects;
    sum->live_bytes += site->live_bytes;
    sum->sites++;
    if (site->allocated_bytes > sum->most_bytes) {
        sum->most_bytes = site->allocated_bytes;
        sum->type = site->type;
    }
}

struct sum sum_of(const char *function)
{
    struct search search = {function, {0}};
    lgc_visit_sites(add, &search);
    return search.sum;
}

uint64_t tolerance_bytes(uint64_t bytes, uint64_t interval_bytes)
{
    return (uint64_t)(6 * sqrt((double)bytes * (double)interval_bytes));
}
