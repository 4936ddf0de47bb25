#include "boehm/environment.h"

#include "boehm/door.h"
#include "boehm/messages.h"
#include "options/options.h"
#include "policy/collector.h"
#include "policy/sizing.h"

#include <stdlib.h>

struct environment environment;

static bool is_set(const char *name)
{
    return secure_getenv(name) != NULL;
}

/* False if it is not set or, with a warning as in Boehm, if it cannot be used. */
static bool read_size(const char *name, size_t *bytes)
{
    const char *text = secure_getenv(name);
    if (!text || options_parse_size(text, bytes))
        return text != NULL;
    messages_warn("%s=\"%.40s\" is not a size, and is ignored; try 512m or 2g", name, text);
    return false;
}

static bool read_number(const char *name, size_t least, size_t most, size_t *number)
{
    const char *text = secure_getenv(name);
    if (!text)
        return false;
    char *end;
    size_t value = strtoul(text, &end, 10);
    if (end == text || end[strspn(end, " \t\r\n")] || value < least || value > most) {
        messages_warn("%s=\"%.40s\" is not a number from %zu to %zu, and is ignored", name, text, least,
                      most);
        return false;
    }
    *number = value;
    return true;
}

/* These are on whatever their value, but for a plain 0. */
static bool is_on(const char *name)
{
    const char *text = secure_getenv(name);
    return text && strcmp(text, "0") != 0;
}

static void read_diagnostics(void)
{
    environment = (struct environment){
        .prints_statistics = is_set("GC_PRINT_STATS") || is_set("GC_PRINT_VERBOSE_STATS"),
        .prints_address_map = is_set("GC_PRINT_ADDRESS_MAP"),
        .dumps_regularly = is_set("GC_DUMP_REGULARLY"),
        .loops_on_abort = is_set("GC_LOOP_ON_ABORT"),
        .aborts_on_leak = is_set("GC_ABORT_ON_LEAK"),
        .delays_free = is_set("GC_FINDLEAK_DELAY_FREE"),
        .ignores_gcj_types = is_set("GC_IGNORE_GCJ_INFO"),
        .enables_incremental = is_set("GC_ENABLE_INCREMENTAL"),
        .disables_incremental = is_set("GC_DISABLE_INCREMENTAL"),
    };
    const char *path = secure_getenv("GC_LOG_FILE");
    int error = path ? messages_open_log(path, is_on("GC_ONLY_LOG_TO_FILE")) : 0;
    if (error)
        messages_warn("GC_LOG_FILE=\"%.120s\" cannot be opened, and is ignored: %s", path,
                      strerrordesc_np(error));
    GC_find_leak |= is_set("GC_FIND_LEAK");
}

void environment_read(void)
{
    read_diagnostics();
    GC_all_interior_pointers |= is_set("GC_ALL_INTERIOR_POINTERS");
    GC_dont_gc += is_set("GC_DONT_GC");
    GC_use_entire_heap |= is_on("GC_USE_ENTIRE_HEAP");
    if (is_set("GC_FORCE_UNMAP_ON_GCOLLECT"))
        collector.explicit_cycles_release = is_on("GC_FORCE_UNMAP_ON_GCOLLECT");

    size_t value;
    if (read_size("GC_MAXIMUM_HEAP_SIZE", &value))
        sizing_rules.program_max_bytes = value;
    if (read_number("GC_FREE_SPACE_DIVISOR", 1, INT_MAX, &value))
        GC_free_space_divisor = value;
    if (read_number("GC_UNMAP_THRESHOLD", 0, INT_MAX, &value))
        sizing_rules.shrink_patience = (unsigned)value;
    if (read_number("GC_MARKERS", 1, MOST_GC_THREADS, &value) ||
        (!collector.markers && read_number("GC_NPROCS", 1, MOST_GC_THREADS, &value)))
        collector.markers = (unsigned)value;
    if (read_number("GC_FULL_FREQUENCY", 0, INT_MAX, &value))
        GC_full_freq = (int)value;
    if (read_number("GC_PAUSE_TIME_TARGET", 0, INT_MAX, &value))
        GC_time_limit = value;
}

void environment_apply(void)
{
    size_t bytes;
    if (read_size("GC_INITIAL_HEAP_SIZE", &bytes) && !sizing_raise_floor(min_size(bytes, sizing_max_bytes())))
        messages_warn("GC_INITIAL_HEAP_SIZE is more than the system gives, and is ignored");
    if (GC_find_leak && atexit(GC_gcollect) != 0)
        messages_warn("leaks cannot be checked at exit");
    if (environment.dumps_regularly)
        GC_dump_named("start");
}
