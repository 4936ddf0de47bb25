/* Metronome's sequence: heartbeats that sum up its quanta, and syncgc for a pause that is no quantum. */
#include "formats/verbose_stanzas.h"

#include "os/clock.h"

/* As in OpenJ9. */
#define HEARTBEAT_NS (1 * NS_PER_S)

#define TIMES "minTimeMs=\"" MS "\" meanTimeMs=\"" MS "\" maxTimeMs=\"" MS "\""
#define AS_TIMES(range, count)                                                                               \
    AS_MILLISECONDS((range).least), AS_MILLISECONDS((range).sum / (count)), AS_MILLISECONDS((range).most)

static void widen(struct verbose_range *range, uint64_t value, bool is_first)
{
    range->least = is_first ? value : min_size(range->least, value);
    range->most = max_size(range->most, value);
    range->sum += value;
}

static void begin_heartbeat(struct verbose_xml *xml, uint64_t now_ns)
{
    const struct verbose_heartbeat *beat = &xml->open.heartbeat;
    bytes_print(&xml->text,
                "<gc-op " ID_AND_TIME " type=\"heartbeat\" contextid=\"%lu\">\n"
                "  <quanta quantumCount=\"%u\" quantumType=\"%s\" " TIMES " maxTimestampMs=\"" MS "\" />\n"
                "  <exclusiveaccess-info " TIMES " />\n",
                ++xml->last_id, verbose_xml_stamp(xml, now_ns), xml->open.context, beat->count,
                beat->sweeps ? "sweep" : "mark", AS_TIMES(beat->pause_ns, beat->count),
                AS_MILLISECONDS(beat->longest_start_ns), AS_TIMES(beat->stop_ns, beat->count));
}

/* The program's own threads run the quanta, so there is no priority to tell of. */
static void end_heartbeat(struct verbose_xml *xml)
{
    const struct verbose_heartbeat *beat = &xml->open.heartbeat;
    bytes_print(&xml->text,
                "  <free-mem type=\"heap\" minBytes=\"%lu\" meanBytes=\"%lu\" maxBytes=\"%lu\" />\n"
                "  <thread-priority maxPriority=\"0\" minPriority=\"0\" />\n</gc-op>\n",
                beat->free_bytes.least, beat->free_bytes.sum / beat->count, beat->free_bytes.most);
    xml->open.heartbeat = (struct verbose_heartbeat){0};
}

void metronome_add_heartbeat(struct verbose_xml *xml, uint64_t now_ns)
{
    if (!xml->open.heartbeat.count)
        return;
    begin_heartbeat(xml, now_ns);
    end_heartbeat(xml);
}

static void count_quantum(struct verbose_heartbeat *beat, const struct verbose_pause *pause)
{
    bool is_first = !beat->count++;
    if (is_first) {
        beat->start_ns = pause->start_ns;
        beat->sweeps = pause->sweeps && !pause->ends_marking;
    }
    if (pause->duration_ns >= beat->pause_ns.most)
        beat->longest_start_ns = pause->start_ns;
    widen(&beat->pause_ns, pause->duration_ns, is_first);
    widen(&beat->stop_ns, pause->phase_ns[PHASE_STOP], is_first);
    widen(&beat->free_bytes, free_bytes_in(&pause->after.parts, PARTS_ALL), is_first);
}

static void add_quantum(struct stanzas *stanzas)
{
    const struct verbose_pause *pause = stanzas->pause;
    struct verbose_xml *xml = stanzas->xml;
    count_quantum(&xml->open.heartbeat, pause);
    stanzas->time_ns = pause->start_ns + pause->duration_ns;
    if (pause->ends_marking) {
        begin_heartbeat(xml, stanzas->time_ns);
        stanza_add_references(stanzas);
        stanza_add_finalization(stanzas);
        end_heartbeat(xml);
    } else if (stanzas->time_ns - xml->open.heartbeat.start_ns >= HEARTBEAT_NS) {
        metronome_add_heartbeat(xml, stanzas->time_ns);
    }
}

static void add_whole_pause(struct stanzas *stanzas)
{
    const struct cycle_record *cycle = stanzas->cycle;
    const struct verbose_pause *pause = stanzas->pause;
    metronome_add_heartbeat(stanzas->xml, stanzas->time_ns);
    if (cycle->halt.reason)
        stanza_add_halt(stanzas);
    stanza_begin_operation(stanzas, "syncgc", pause->duration_ns, false);
    bytes_print(stanzas->out,
                "  <syncgc-info reason=\"%s\" totalBytesRequested=\"%zu\" exclusiveaccessTimeMs=\"" MS
                "\" threadPriority=\"0\" />\n"
                "  <free-mem-delta type=\"heap\" bytesBefore=\"%zu\" bytesAfter=\"%zu\" />\n",
                cycle->halt.reason ?: cycle->reason, cycle->request_bytes,
                AS_MILLISECONDS(pause->phase_ns[PHASE_STOP]), free_bytes_in(&pause->before.parts, PARTS_ALL),
                free_bytes_in(&pause->after.parts, PARTS_ALL));
    if (pause->ends_marking || !cycle->is_concurrent) {
        stanza_add_references(stanzas);
        stanza_add_finalization(stanzas);
    }
    bytes_print(stanzas->out, "</gc-op>\n");
}

void metronome_end_cycle(struct stanzas *stanzas)
{
    metronome_add_heartbeat(stanzas->xml, stanzas->time_ns);
    stanza_end_cycle(stanzas);
    bytes_print(stanzas->out, "<trigger-end " ID_AND_TIME " />\n\n", stanza_id(stanzas),
                stanza_stamp(stanzas));
    stanzas->xml->open.context = 0;
}

void metronome_add_pause(struct stanzas *stanzas)
{
    stanzas->time_ns = stanzas->pause->start_ns;
    if (!stanzas->context) {
        bytes_print(stanzas->out, "<trigger-start " ID_AND_TIME " />\n", stanza_id(stanzas),
                    stanza_stamp(stanzas));
        stanza_begin_cycle(stanzas);
        stanzas->xml->open.context = stanzas->context;
    }
    if (stanzas->cycle->is_concurrent && !stanzas->cycle->halt.reason)
        add_quantum(stanzas);
    else
        add_whole_pause(stanzas);
    stanza_add_resize(stanzas);
    if (stanzas->pause->is_last)
        metronome_end_cycle(stanzas);
}
