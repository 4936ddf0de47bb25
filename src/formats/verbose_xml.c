/* The log's frame, and the stanzas outside cycles. */
#include "formats/verbose_stanzas.h"

#include "os/clock.h"
#include "os/resources.h"
#include "os/thread.h"

#include <stdlib.h>

enum {
    SECONDS_PER_DAY = 86400,
    DAYS_PER_ERA = 146097,
    /* From 1 March of the year 0, so that a leap day ends its year. */
    DAYS_TO_1970 = 719468,
};

static char *put_digits(char *out, uint64_t number, int count, char after)
{
    for (int i = count - 1; i >= 0; i--, number /= 10)
        out[i] = (char)('0' + number % 10);
    out[count] = after;
    return out + count + 1;
}

/* gmtime takes a lock that a stopped thread may hold. */
static char *put_date(char *out, uint64_t days_since_1970)
{
    uint64_t days = days_since_1970 + DAYS_TO_1970;
    uint64_t centuries = (4 * days + 3) / DAYS_PER_ERA;
    days -= centuries * DAYS_PER_ERA / 4;
    uint64_t years = (4 * days + 3) / 1461;
    days -= years * 1461 / 4;
    uint64_t months = (5 * days + 2) / 153;
    out = put_digits(out, centuries * 100 + years + (months >= 10), 4, '-');
    out = put_digits(out, (months + 2) % 12 + 1, 2, '-');
    return put_digits(out, days - (153 * months + 2) / 5 + 1, 2, 'T');
}

const char *verbose_xml_stamp(struct verbose_xml *xml, uint64_t time_ns)
{
    uint64_t ms = (events_origin_unix_ns() + time_ns) / NS_PER_MS;
    if (ms == xml->stamped_ms)
        return xml->stamp;
    xml->stamped_ms = ms;
    uint64_t seconds = ms / 1000 % SECONDS_PER_DAY;
    char *out = put_date(xml->stamp, ms / 1000 / SECONDS_PER_DAY);
    out = put_digits(out, seconds / 3600, 2, ':');
    out = put_digits(out, seconds / 60 % 60, 2, ':');
    out = put_digits(out, seconds % 60, 2, '.');
    put_digits(out, ms % 1000, 3, '\0');
    return xml->stamp;
}

/* What XML cannot hold at all becomes a question mark. */
static void add_escaped(struct bytes *out, const char *text)
{
    while (*text) {
        size_t bytes = utf8_character_bytes(text);
        bool is_forbidden = !bytes || ((uint8_t)*text < ' ' && !strchr("\t\n\r", *text)) ||
                            !strncmp(text, "\xEF\xBF\xBE", 3) || !strncmp(text, "\xEF\xBF\xBF", 3);
        if (is_forbidden)
            bytes_print(out, "?");
        else if (strchr("<>&\"\t\n\r", *text))
            bytes_print(out, "&#%u;", (unsigned)*text);
        else
            bytes_add(out, text, bytes);
        text += bytes ?: 1;
    }
}

static void add_argument(struct bytes *out, const char *prefix, const char *text)
{
    if (!text)
        return;
    bytes_print(out, "    <vmarg name=\"%s", prefix);
    add_escaped(out, text);
    bytes_print(out, "\" />\n");
}

/* GCViewer knows the format only by the start of the version. */
void verbose_xml_open(struct verbose_xml *xml, const char *label)
{
    bytes_print(&xml->text,
                "<?xml version=\"1.0\" ?>\n\n"
                "<verbosegc xmlns=\"http://www.ibm.com/j9/verbosegc\" version=\"R28_Java8_lucidgc-%s\">\n"
                "<!-- %s -->\n\n",
                LUCIDGC_VERSION, label);
}

#define ATTRIBUTE(name, value) "  <attribute name=\"" name "\" value=\"" value "\" />\n"

static void add_pause_settings(struct bytes *out, const lgc_config *config)
{
    if (config->concurrent_threads.state != LGC_SETTING_ABSENT)
        bytes_print(out, ATTRIBUTE("gcthreads Concurrent Mark", "%lu"), config->concurrent_threads.number);
    if (config->quantum.number)
        bytes_print(out,
                    "  <metronome>\n  " ATTRIBUTE("quantumMs", MS) "  " ATTRIBUTE("targetUtilization",
                                                                                  "%lu") "  </metronome>\n",
                    AS_MILLISECONDS(config->quantum.number), config->utilization.number);
    else if (config->pause_target.number)
        bytes_print(out, ATTRIBUTE("targetPauseTime", MS), AS_MILLISECONDS(config->pause_target.number));
}

void verbose_xml_introduce(struct verbose_xml *xml, const struct description *description, uint64_t now_ns)
{
    const lgc_config *config = &description->config;
    struct bytes *out = &xml->text;
    bytes_print(out, "<initialized id=\"%lu\" timestamp=\"%s\">\n", ++xml->last_id,
                verbose_xml_stamp(xml, now_ns));
    bytes_print(out, ATTRIBUTE("gcPolicy", "-Xgcpolicy:%s"), config->policy.text);
    bytes_print(out, ATTRIBUTE("maxHeapSize", "0x%lX"), config->max_heap.number);
    bytes_print(out, ATTRIBUTE("initialHeapSize", "0x%lX"), config->initial_heap.number);
    bytes_print(out, ATTRIBUTE("compressedRefs", "%s"),
                config->compressed_references.number ? "true" : "false");
    bytes_print(out, ATTRIBUTE("gcthreads", "%lu"), config->gc_threads.number);
    bytes_print(out, ATTRIBUTE("door", "%s"), description->door);
    bytes_print(out, ATTRIBUTE("processId", "%u"), (unsigned)os_process_id());
    bytes_print(out, ATTRIBUTE("timeZone", "UTC"));
    add_pause_settings(out, config);
    bytes_print(out, "  <system>\n");
    bytes_print(out, "  " ATTRIBUTE("physicalMemory", "%zu"), os_memory_limit_bytes());
    bytes_print(out, "  " ATTRIBUTE("numCPUs", "%u"), os_cpu_count());
    bytes_print(out, "  </system>\n  <vmargs>\n");
    add_argument(out, "-Dsun.java.command=", os_program_name());
    add_argument(out, "LUCIDGC_OPTIONS=", secure_getenv("LUCIDGC_OPTIONS"));
    bytes_print(out, "  </vmargs>\n</initialized>\n\n");
}

void verbose_xml_close(struct verbose_xml *xml, uint64_t now_ns)
{
    metronome_add_heartbeat(xml, now_ns);
    xml->open = (struct verbose_open_cycle){0};
    bytes_print(&xml->text, "</verbosegc>\n");
}

void verbose_xml_add_resize(struct verbose_xml *xml, struct resize_record resize, uint64_t time_ns)
{
    size_t new_bytes = resize.heap.capacity_bytes;
    bool has_grown = new_bytes > resize.old_bytes;
    if (new_bytes != resize.old_bytes)
        bytes_print(
            &xml->text,
            "<heap-resize id=\"%lu\" type=\"%s\" space=\"heap\" amount=\"%zu\" count=\"1\" timems=\"0.000\" "
            "reason=\"%s\" timestamp=\"%s\" />\n",
            ++xml->last_id, has_grown ? "expand" : "contract",
            has_grown ? new_bytes - resize.old_bytes : resize.old_bytes - new_bytes,
            has_grown ? "more room wanted" : "less room wanted", verbose_xml_stamp(xml, time_ns));
}

void verbose_xml_add_out_of_memory(struct verbose_xml *xml, const struct description *description,
                                   uint64_t time_ns)
{
    bytes_print(&xml->text,
                "<out-of-memory id=\"%lu\" timestamp=\"%s\" memorySpaceName=\"heap\" "
                "memorySpaceAddress=\"%016lX\" />\n\n",
                ++xml->last_id, verbose_xml_stamp(xml, time_ns), (uintptr_t)description->heap_base);
}
