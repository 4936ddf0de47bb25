#include "cli/live/prometheus.h"

#include "cli/live/figures.h"
#include "cli/live/waiting.h"

#include <inttypes.h>
#include <stddef.h>

enum unit {
    UNIT_WHOLE,
    UNIT_NS, /* written as seconds */
};

/* A family whose samples are one member of the figures, of each pool or of each collector. */
struct family {
    const char *name;
    const char *type;
    size_t offset;
    enum unit unit;
    const char *help;
};

#define OF_PROCESS(member) offsetof(struct live_figures, member)
#define OF_POOL(member) offsetof(struct live_pool, member)
#define OF_COLLECTOR(member) offsetof(struct live_collector, member)

static const struct family process_families[] = {
    {"jvm_gc_memory_allocated_bytes_total", "counter", OF_PROCESS(allocated_bytes), UNIT_WHOLE,
     "Bytes that the program has allocated"},
    {"jvm_gc_live_data_size_bytes", "gauge", OF_PROCESS(live_bytes), UNIT_WHOLE,
     "Bytes in use after the last global cycle"},
    {"jvm_gc_max_data_size_bytes", "gauge", OF_PROCESS(heap.max_bytes), UNIT_WHOLE,
     "The most that long-lived data can take"},
    {"lucidgc_heap_used_bytes", "gauge", OF_PROCESS(heap.used_bytes), UNIT_WHOLE, "Bytes in use in the heap"},
    {"lucidgc_heap_committed_bytes", "gauge", OF_PROCESS(heap.total_bytes), UNIT_WHOLE, "The heap's size"},
    {"lucidgc_heap_max_bytes", "gauge", OF_PROCESS(heap.max_bytes), UNIT_WHOLE, "The heap's maximum"},
    {"lucidgc_last_cycle_id", "gauge", OF_PROCESS(last_cycle.id), UNIT_WHOLE,
     "The ID of the last cycle that has ended, or 0"},
    {"lucidgc_last_pause_seconds", "gauge", OF_PROCESS(last_pause_ns), UNIT_NS,
     "The length of the last pause"},
    {"lucidgc_recording", "gauge", OF_PROCESS(is_recording), UNIT_WHOLE,
     "1 while a flight recording is being written"},
    {"lucidgc_start_time_seconds", "gauge", OF_PROCESS(start_unix_ns), UNIT_NS,
     "When the collector started, in Unix time"},
    {0},
};

/* What a JVM's agent does not measure. */
static const struct family own_families[] = {
    {"jvm_gc_memory_promoted_bytes_total", "counter", OF_PROCESS(promoted_bytes), UNIT_WHOLE,
     "Bytes promoted out of the nursery"},
    {"lucidgc_softmx_bytes", "gauge", OF_PROCESS(softmx_bytes), UNIT_WHOLE,
     "The heap's soft maximum, or 0 if there is none"},
    {0},
};

static const struct family jvm_families[] = {
    {"lucidgc_metaspace_used_bytes", "gauge", OF_PROCESS(metaspace.used_bytes), UNIT_WHOLE,
     "Bytes in use in metaspace"},
    {"lucidgc_metaspace_committed_bytes", "gauge", OF_PROCESS(metaspace.total_bytes), UNIT_WHOLE,
     "The size of metaspace"},
    {"lucidgc_censuses_total", "counter", OF_PROCESS(censuses), UNIT_WHOLE, "Whole censuses"},
    {"lucidgc_discarded_censuses_total", "counter", OF_PROCESS(discarded_censuses), UNIT_WHOLE,
     "Censuses that were interrupted, and so discarded"},
    {"lucidgc_incidents_total", "counter", OF_PROCESS(incidents), UNIT_WHOLE, "Incidents"},
    {0},
};

static const struct family metaspace_limit_families[] = {
    {"lucidgc_metaspace_max_bytes", "gauge", OF_PROCESS(metaspace.max_bytes), UNIT_WHOLE,
     "The maximum of metaspace"},
    {0},
};

/* As the Prometheus Java client and the JMX exporter name them. */
static const struct family pool_families[] = {
    {"jvm_memory_pool_used_bytes", "gauge", OF_POOL(now.used_bytes), UNIT_WHOLE, "Bytes in use in a pool"},
    {"jvm_memory_pool_committed_bytes", "gauge", OF_POOL(now.total_bytes), UNIT_WHOLE, "A pool's size"},
    {"jvm_memory_pool_max_bytes", "gauge", OF_POOL(now.max_bytes), UNIT_WHOLE, "A pool's maximum"},
    {"jvm_memory_pool_collection_used_bytes", "gauge", OF_POOL(after_collection.used_bytes), UNIT_WHOLE,
     "Bytes in use in a pool after its last collection"},
    {"jvm_memory_pool_collection_committed_bytes", "gauge", OF_POOL(after_collection.total_bytes), UNIT_WHOLE,
     "A pool's size after its last collection"},
    {"jvm_memory_pool_collection_max_bytes", "gauge", OF_POOL(after_collection.max_bytes), UNIT_WHOLE,
     "A pool's maximum after its last collection"},
    {"lucidgc_pool_peak_used_bytes", "gauge", OF_POOL(peak_used_bytes), UNIT_WHOLE,
     "The most that has been in use in a pool"},
    {0},
};

/* As Micrometer names them. */
static const struct family area_families[] = {
    {"jvm_memory_used_bytes", "gauge", OF_POOL(now.used_bytes), UNIT_WHOLE, "Bytes in use in a pool"},
    {"jvm_memory_committed_bytes", "gauge", OF_POOL(now.total_bytes), UNIT_WHOLE, "A pool's size"},
    {"jvm_memory_max_bytes", "gauge", OF_POOL(now.max_bytes), UNIT_WHOLE, "A pool's maximum"},
    {0},
};

static const struct family collector_families[] = {
    {"lucidgc_longest_pause_seconds", "gauge", OF_COLLECTOR(longest_pause_ns), UNIT_NS,
     "A collector's longest pause"},
    {0},
};

static const struct family own_collector_families[] = {
    {"lucidgc_collection_cpu_seconds_total", "counter", OF_COLLECTOR(cpu_ns), UNIT_NS,
     "CPU time in a collector's cycles, on all threads"},
    {0},
};

struct number {
    char text[sizeof "18446744073.709551615"];
};

/* In whole numbers throughout: a double would round a time of more than 104 days. */
static struct number number_of(uint64_t value, enum unit unit)
{
    struct number number;
    if (unit == UNIT_WHOLE) {
        (void)snprintf(number.text, sizeof number.text, "%" PRIu64, value);
        return number;
    }
    int length = snprintf(number.text, sizeof number.text, "%" PRIu64 ".%09" PRIu64, value / NS_PER_S,
                          value % NS_PER_S);
    while (number.text[length - 1] == '0' && number.text[length - 2] != '.')
        number.text[--length] = '\0';
    return number;
}

static struct number sample_of(const struct family *family, const void *owner)
{
    return number_of(*(const uint64_t *)((const char *)owner + family->offset), family->unit);
}

static void introduce(FILE *out, const char *name, const char *type, const char *help)
{
    fprintf(out, "# HELP %s %s.\n# TYPE %s %s\n", name, help, name, type);
}

static void write_families(FILE *out, const struct live_figures *figures, const struct family *family)
{
    for (; family->name; family++) {
        introduce(out, family->name, family->type, family->help);
        fprintf(out, "%s %s\n", family->name, sample_of(family, figures).text);
    }
}

static void write_process(FILE *out, const struct live_figures *figures)
{
    introduce(out, "lucidgc_info", "gauge", "The collector's version, interface and policy");
    fprintf(out, "lucidgc_info{version=\"%s\",door=\"%s\",policy=\"%s\"} 1\n", figures->version,
            figures->door, figures->policy);
    write_families(out, figures, process_families);
    write_families(out, figures, figures_are_of_jvm(figures) ? jvm_families : own_families);
    if (figures_are_of_jvm(figures) && figures->metaspace.max_bytes)
        write_families(out, figures, metaspace_limit_families);
}

/* `labels` ends with the name of the label that holds the pool's name. */
static void write_pools(FILE *out, const struct live_figures *figures, const struct family *family,
                        const char *labels)
{
    for (; family->name; family++) {
        introduce(out, family->name, family->type, family->help);
        for (size_t index = 0; index < figures->pool_count; index++)
            fprintf(out, "%s{%s=\"%s\"} %s\n", family->name, labels, figures->pools[index].name,
                    sample_of(family, &figures->pools[index]).text);
    }
}

static void write_collections(FILE *out, const struct live_figures *figures)
{
    introduce(out, "jvm_gc_collection_seconds", "summary", "A collector's cycles and their time in pauses");
    for (size_t index = 0; index < figures->collector_count; index++) {
        const struct live_collector *collector = &figures->collectors[index];
        fprintf(out, "jvm_gc_collection_seconds_count{gc=\"%s\"} %" PRIu64 "\n", collector->name,
                collector->cycles);
        fprintf(out, "jvm_gc_collection_seconds_sum{gc=\"%s\"} %s\n", collector->name,
                number_of(collector->total_pause_ns, UNIT_NS).text);
    }
}

static void write_collectors(FILE *out, const struct live_figures *figures, const struct family *family)
{
    for (; family->name; family++) {
        introduce(out, family->name, family->type, family->help);
        for (size_t index = 0; index < figures->collector_count; index++)
            fprintf(out, "%s{gc=\"%s\"} %s\n", family->name, figures->collectors[index].name,
                    sample_of(family, &figures->collectors[index]).text);
    }
}

static void write_histogram(FILE *out, const struct live_collector *collector)
{
    char labels[LIVE_NAME_BYTES + sizeof "action=\"end of minor GC\",gc=\"\""];
    (void)snprintf(labels, sizeof labels, "action=\"end of %s GC\",gc=\"%s\"",
                   collector->is_local ? "minor" : "major", collector->name);
    uint64_t pauses = 0;
    for (unsigned bucket = 0; bucket < LIVE_PAUSE_BUCKETS; bucket++) {
        pauses += collector->pauses[bucket];
        uint64_t end_ns = live_bucket_end_ns(bucket);
        struct number end = end_ns == UINT64_MAX ? (struct number){"+Inf"} : number_of(end_ns, UNIT_NS);
        fprintf(out, "jvm_gc_pause_seconds_bucket{%s,le=\"%s\"} %" PRIu64 "\n", labels, end.text, pauses);
    }
    fprintf(out, "jvm_gc_pause_seconds_count{%s} %" PRIu64 "\n", labels, pauses);
    fprintf(out, "jvm_gc_pause_seconds_sum{%s} %s\n", labels,
            number_of(collector->total_pause_ns, UNIT_NS).text);
}

void prometheus_write(FILE *out, const struct live_figures *figures)
{
    write_process(out, figures);
    write_pools(out, figures, pool_families, "pool");
    write_pools(out, figures, area_families, "area=\"heap\",id");
    write_collections(out, figures);
    write_collectors(out, figures, collector_families);
    if (!figures_are_of_jvm(figures))
        write_collectors(out, figures, own_collector_families);
    introduce(out, "jvm_gc_pause_seconds", "histogram", "The lengths of a collector's pauses");
    for (size_t index = 0; index < figures->collector_count; index++)
        write_histogram(out, &figures->collectors[index]);
}
