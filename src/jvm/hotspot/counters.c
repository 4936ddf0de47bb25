#include "jvm/hotspot/counters.h"

#include "jvm/hotspot/flags.h"
#include "jvm/hotspot/tables.h"
#include "os/clock.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void counters_insist(void)
{
    bool *is_used = flags_address("UsePerfData"), *is_private = flags_address("PerfDisableSharedMem");
    if (is_used && is_private && !*is_used)
        *is_used = *is_private = true;
}

static struct {
    bool is_read;
    const char *prologue;
    size_t first, count, length, name, data;
} layout;

static void read_layout(void)
{
    const char *missing = NULL;
    layout.first = tables_offset("PerfDataPrologue::entry_offset", &missing);
    layout.count = tables_offset("PerfDataPrologue::num_entries", &missing);
    layout.length = tables_offset("PerfDataEntry::entry_length", &missing);
    layout.name = tables_offset("PerfDataEntry::name_offset", &missing);
    layout.data = tables_offset("PerfDataEntry::data_offset", &missing);
    layout.prologue = missing ? NULL : TABLES_VALUE(const char *, "PerfMemory::_prologue", NULL);
    layout.is_read = true;
}

const char *counters_find_text(const char *name)
{
    if (!layout.is_read)
        read_layout();
    if (!layout.prologue)
        return NULL;
    const char *entry = layout.prologue + FIELD_AT(int32_t, layout.prologue, layout.first);
    for (int32_t left = FIELD_AT(int32_t, layout.prologue, layout.count); left > 0; left--) {
        if (strcmp(entry + FIELD_AT(int32_t, entry, layout.name), name) == 0)
            return entry + FIELD_AT(int32_t, entry, layout.data);
        entry += FIELD_AT(int32_t, entry, layout.length);
    }
    return NULL;
}

counter counters_find(const char *format, ...)
{
    char name[128];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    return (counter)counters_find_text(name);
}

uint64_t counters_ticks_as_ns(uint64_t ticks)
{
    static uint64_t ticks_per_s;
    if (!ticks_per_s)
        ticks_per_s = counter_value(counters_find("sun.os.hrt.frequency")) ?: NS_PER_S;
    return (uint64_t)((unsigned __int128)ticks * NS_PER_S / ticks_per_s);
}
