#include "jvm/hotspot/usage.h"

#include "jvm/hotspot/collector.h"
#include "jvm/hotspot/counters.h"
#include "jvm/hotspot/regions.h"
#include "jvm/hotspot/spaces.h"

enum {
    /* G1 keeps a tenth in reserve, and the others then have too little room to promote into. */
    EXHAUSTED_PERCENT = 85
};

struct gauge {
    counter used, capacity, max;
};

static struct {
    struct gauge eden, survivors[2], old, metaspace;
    bool has_structures;
} gauges;

static struct gauge gauge_of(const char *name)
{
    return (struct gauge){counters_find("sun.gc.%s.used", name), counters_find("sun.gc.%s.capacity", name),
                          counters_find("sun.gc.%s.maxCapacity", name)};
}

const char *usage_open(void)
{
    gauges.eden = gauge_of("generation.0.space.0");
    gauges.survivors[0] = gauge_of("generation.0.space.1");
    gauges.survivors[1] = gauge_of("generation.0.space.2");
    gauges.old = gauge_of("generation.1.space.0");
    gauges.metaspace = gauge_of("metaspace");
    const char *missing = !jvm_collector.heap || jvm_collector.kind == COLLECTOR_OTHER ? "its heap"
                          : jvm_collector.kind == COLLECTOR_G1                         ? regions_open()
                                                                                       : spaces_open();
    gauges.has_structures = !missing;
    return missing;
}

/* Before 21, G1 adds a word to each capacity, so that none is zero. */
static struct heap_summary reading_of(struct gauge gauge)
{
    return (struct heap_summary){counter_value(gauge.used), round_down(counter_value(gauge.capacity), KIB)};
}

static struct usage summed(struct usage usage)
{
    for (struct heap_summary *part = usage.parts.of; part < usage.parts.of + PART_COUNT; part++)
        part->capacity_bytes = max_size(part->capacity_bytes, part->used_bytes);
    usage.heap = heap_parts_sum(&usage.parts, PARTS_ALL);
    return usage;
}

struct usage usage_after_collection(void)
{
    struct heap_summary one = reading_of(gauges.survivors[0]), other = reading_of(gauges.survivors[1]);
    struct usage usage = {.metaspace = reading_of(gauges.metaspace)};
    usage.parts.of[PART_EDEN] = reading_of(gauges.eden);
    usage.parts.of[PART_SMALL] = reading_of(gauges.old);
    /* As the JVM does, count only the one that can be in use. */
    usage.parts.of[PART_SURVIVOR] = (struct heap_summary){one.used_bytes + other.used_bytes,
                                                          max_size(one.capacity_bytes, other.capacity_bytes)};
    return summed(usage);
}

/* Between collections the counters lag, and from 25 on they stand still. */
struct usage usage_now(void)
{
    struct usage usage = usage_after_collection();
    struct heap_summary *parts = usage.parts.of;
    if (gauges.has_structures && jvm_collector.kind == COLLECTOR_G1) {
        parts[PART_EDEN].used_bytes = min_size(
            excess(regions_used_bytes(), parts[PART_SMALL].used_bytes + parts[PART_SURVIVOR].used_bytes),
            parts[PART_EDEN].capacity_bytes);
        parts[PART_SMALL].used_bytes =
            excess(regions_used_bytes(), parts[PART_EDEN].used_bytes + parts[PART_SURVIVOR].used_bytes);
    } else if (gauges.has_structures) {
        parts[PART_EDEN].used_bytes = spaces_read(SPACE_EDEN).used_bytes;
        parts[PART_SURVIVOR].used_bytes =
            spaces_read(SPACE_FROM).used_bytes + spaces_read(SPACE_TO).used_bytes;
        parts[PART_SMALL].used_bytes = spaces_read(SPACE_OLD).used_bytes;
    }
    return summed(usage);
}

size_t usage_max_bytes(unsigned parts)
{
    counter max = parts == PARTS_EDEN       ? gauges.eden.max
                  : parts == PARTS_SURVIVOR ? gauges.survivors[1].max
                                            : gauges.old.max;
    return parts == PARTS_ALL || !max
               ? jvm_collector.max_bytes
               : min_size(round_down(counter_value(max), KIB), jvm_collector.max_bytes);
}

bool usage_is_near_exhaustion(const struct usage *usage)
{
    return usage->heap.used_bytes >= usage_max_bytes(PARTS_TENURED) / 100 * EXHAUSTED_PERCENT;
}
