#include "observe/sites.h"

static size_t interval_bytes;

void sites_set_interval(size_t mean_bytes)
{
    interval_bytes = mean_bytes;
}

size_t sites_interval(void)
{
    return interval_bytes;
}

void sites_visit(void (*visit)(const struct site *site, void *context), void *context)
{
    (void)visit;
    (void)context;
}

void sites_report_live(void)
{
}
