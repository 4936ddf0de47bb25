#include "jvm/hotspot/collector.h"

#include "events/events.h"
#include "jvm/hotspot/counters.h"
#include "jvm/hotspot/flags.h"
#include "jvm/hotspot/tables.h"
#include "os/clock.h"

#include <string.h>

/* What HotSpot's flags hold for no limit is at least this. */
#define ENDLESS_PAUSE_MS UINT32_C(0x7FFFFFFF)

struct jvm_collector jvm_collector;

static struct {
    struct {
        counter count, last_start, last_end, total;
    } of[COLLECTION_KINDS];
    counter tenuring_threshold;
    const char *cause, *last_cause;
    size_t total_offset;
} counters;

static const struct family {
    const char *flag;
    enum collector_kind kind;
    const char *name;
    const char *names[COLLECTION_KINDS];
} families[] = {
    {"UseSerialGC", COLLECTOR_SERIAL, "Serial", {"DefNew", "SerialOld"}},
    {"UseParallelGC", COLLECTOR_PARALLEL, "Parallel", {"ParallelScavenge", "ParallelOld"}},
    {"UseG1GC", COLLECTOR_G1, "G1", {"G1New", "G1Full", "G1Old"}},
    {"UseConcMarkSweepGC", COLLECTOR_OTHER, "CMS", {"ParNew", "SerialOld", "ConcurrentMarkSweep"}},
    {"UseZGC", COLLECTOR_OTHER, "ZGC", {"ZGC Minor", NULL, "Z"}},
    {"UseShenandoahGC", COLLECTOR_OTHER, "Shenandoah", {NULL, NULL, "Shenandoah"}},
    {"UseEpsilonGC", COLLECTOR_OTHER, "Epsilon", {NULL}},
    {NULL, COLLECTOR_OTHER, "unknown", {NULL, NULL, "unknown"}},
};

static void find_counters(void)
{
    for (enum collection_kind kind = 0; kind < COLLECTION_KINDS; kind++) {
        counters.of[kind].count = counters_find("sun.gc.collector.%d.invocations", kind);
        counters.of[kind].last_start = counters_find("sun.gc.collector.%d.lastEntryTime", kind);
        counters.of[kind].last_end = counters_find("sun.gc.collector.%d.lastExitTime", kind);
        counters.of[kind].total = counters_find("sun.gc.collector.%d.time", kind);
    }
    counters.tenuring_threshold = counters_find("sun.gc.policy.tenuringThreshold");
    counters.cause = counters_find_text("sun.gc.cause");
    counters.last_cause = counters_find_text("sun.gc.lastCause");
    counters.total_offset = tables_offset("CollectedHeap::_total_collections", NULL);
    /* Finds the clock's rate now, and not in a pause. */
    counters_ticks_as_ns(0);
}

static void find_heap(struct jvm_collector *self)
{
    const char *missing = NULL;
    size_t reserved = tables_offset("CollectedHeap::_reserved", &missing);
    size_t start = tables_offset("MemRegion::_start", &missing);
    size_t words = tables_offset("MemRegion::_word_size", &missing);
    self->heap = TABLES_VALUE(uintptr_t, "Universe::_collectedHeap", &missing);
    if (missing || !self->heap)
        return;
    self->heap_start = FIELD_AT(uintptr_t, self->heap, reserved + start);
    self->reserved_bytes = FIELD_AT(size_t, self->heap, reserved + words) * sizeof(uintptr_t);
}

void collector_open(size_t usable_bytes)
{
    const struct family *family = families;
    while (family->flag && !flags_is_on(family->flag))
        family++;
    find_counters();
    struct jvm_collector *self = &jvm_collector;
    *self = (struct jvm_collector){
        .kind = family->kind,
        .family = family->name,
        .release = TABLES_VALUE(unsigned, "Abstract_VM_Version::_vm_major_version", NULL),
        .max_bytes = flags_size("MaxHeapSize") ?: usable_bytes,
    };
    find_heap(self);
    /* Shenandoah counts all of its pauses as "full", and only a generational ZGC has young ones. */
    for (enum collection_kind kind = 0; kind < COLLECTION_KINDS; kind++)
        if (!family->names[kind])
            counters.of[kind].count = NULL;
        else if (counters.of[kind].count || kind == COLLECTION_CONCURRENT)
            self->names[kind] = family->names[kind];
    self->has_counters = self->names[COLLECTION_YOUNG] && self->names[COLLECTION_FULL];
    /* Without counters one pause looks like another. */
    if (!self->has_counters && family->names[COLLECTION_FULL])
        self->names[COLLECTION_CONCURRENT] = family->name;
}

static lgc_setting setting_of(uint64_t number, bool exists)
{
    return (lgc_setting){exists ? LGC_SETTING_INITIAL : LGC_SETTING_ABSENT, exists ? number : 0, NULL};
}

static const char *compression_mode(void)
{
    if (TABLES_VALUE(uintptr_t,
                     "CompressedOops::_base|CompressedOops::_narrow_oop._base|Universe::_narrow_oop._base",
                     NULL))
        return "Non-zero based";
    return jvm_collector.heap_start + jvm_collector.reserved_bytes > UINT64_C(1) << 32 ? "Zero based"
                                                                                       : "32-bit";
}

static void describe_settings(lgc_config *config)
{
    const char *const *names = jvm_collector.names;
    uint32_t pause_ms = flags_number("MaxGCPauseMillis");
    bool is_compressed = flags_is_on("UseCompressedOops");
    *config = (lgc_config){
        .policy.text = jvm_collector.family,
        .young_collector.text = names[COLLECTION_YOUNG],
        .old_collector.text = names[COLLECTION_CONCURRENT] ?: names[COLLECTION_FULL] ?: "N/A",
        .gc_threads.number = flags_number("ParallelGCThreads"),
        .concurrent_threads.number = flags_number("ConcGCThreads"),
        .dynamic_threads.number = flags_is_on("UseDynamicNumberOfGCThreads"),
        .explicit_gc.number = !flags_is_on("DisableExplicitGC"),
        .explicit_gc_concurrent.number = flags_is_on("ExplicitGCInvokesConcurrent"),
        .pause_target = setting_of(pause_ms * NS_PER_MS, pause_ms && pause_ms < ENDLESS_PAUSE_MS),
        .gc_time_ratio = setting_of(flags_number("GCTimeRatio"), jvm_collector.release),
        .min_heap.number = flags_size("MinHeapSize"),
        .initial_heap.number = flags_size("InitialHeapSize"),
        .max_heap.number = jvm_collector.max_bytes,
        .compressed_references.number = is_compressed,
        .compressed_references_mode.text = is_compressed ? compression_mode() : NULL,
        .object_alignment.number = flags_number("ObjectAlignmentInBytes"),
        .address_bits.number = is_compressed ? 32 : 64,
        .min_nursery.number = flags_size("NewSize"),
        .max_nursery.number = min_size(flags_size("MaxNewSize"), jvm_collector.max_bytes),
        .new_ratio = setting_of(flags_number("NewRatio"), jvm_collector.release),
        .buffers = setting_of(flags_is_on("UseTLAB"), jvm_collector.release),
        .min_buffer = setting_of(flags_size("MinTLABSize"), jvm_collector.release),
        .max_tenure.number = flags_number("MaxTenuringThreshold"),
        .initial_tenure.number = flags_number("InitialTenuringThreshold"),
    };
}

static void add_pool(struct description *description, const char *name, unsigned parts)
{
    description->pools[description->pool_count].name = name;
    description->pools[description->pool_count++].parts = parts;
}

void collector_describe(struct description *description)
{
    *description = (struct description){.door = "jvm", .heap_base = (const char *)jvm_collector.heap_start};
    describe_settings(&description->config);
    if (!counters_find("sun.gc.generation.0.space.1.used")) {
        add_pool(description, "heap", PARTS_ALL);
        return;
    }
    add_pool(description, "eden", PARTS_EDEN);
    add_pool(description, "survivor", PARTS_SURVIVOR);
    add_pool(description, "old", PARTS_TENURED);
}

struct collection_counts collector_counts(void)
{
    struct collection_counts counts = {0};
    for (enum collection_kind kind = 0; kind < COLLECTION_KINDS; kind++)
        counts.of[kind] = counter_value(counters.of[kind].count);
    if (jvm_collector.heap && counters.total_offset)
        counts.total = FIELD_AT(uint32_t, jvm_collector.heap, counters.total_offset);
    return counts;
}

struct collection_times collector_times(enum collection_kind kind)
{
    return (struct collection_times){counters_ticks_as_ns(counter_value(counters.of[kind].last_start)),
                                     counters_ticks_as_ns(counter_value(counters.of[kind].last_end)),
                                     counters_ticks_as_ns(counter_value(counters.of[kind].total))};
}

static bool is_cause(const char *text)
{
    return text && strcmp(text, "No GC") != 0;
}

static void copy_cause(char cause[CAUSE_BYTES], const char *text)
{
    strncpy(cause, is_cause(text) ? text : "unknown", CAUSE_BYTES - 1);
    cause[CAUSE_BYTES - 1] = '\0';
}

void collector_cause(char cause[CAUSE_BYTES])
{
    copy_cause(cause, is_cause(counters.cause) ? counters.cause : counters.last_cause);
}

void collector_last_cause(char cause[CAUSE_BYTES])
{
    copy_cause(cause, counters.last_cause);
}

unsigned collector_tenuring_threshold(void)
{
    return (unsigned)counter_value(counters.tenuring_threshold);
}

uint64_t collector_start_unix_ns(void)
{
    return counter_value(counters_find("sun.rt.vmInitDoneTime")) * NS_PER_MS;
}
