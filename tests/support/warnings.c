#include "support/warnings.h"

#include "support/collector.h"

#include <stdio.h>

static struct warnings warnings;

static void record(char *format, GC_word argument)
{
    warnings.count++;
    snprintf(warnings.last, sizeof warnings.last, format, argument);
}

const struct warnings *record_warnings(void)
{
    GC_set_warn_proc(record);
    return &warnings;
}
