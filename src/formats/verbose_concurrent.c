/* The sequences of a concurrent global cycle and of balanced's global mark phase, a pause at a time. */
#include "formats/verbose_stanzas.h"

static bool is_mark_phase(const struct cycle_record *cycle)
{
    return cycle->shown_type == CYCLE_GLOBAL_MARK;
}

static struct stanzas stanzas_for(struct verbose_xml *xml, const struct description *description,
                                  const struct cycle_record *cycle, const struct verbose_pause *pause)
{
    return (struct stanzas){xml,
                            &xml->text,
                            description,
                            cycle,
                            pause,
                            cycle_type_name(cycle->shown_type),
                            xml->open.context,
                            pause ? pause->start_ns : cycle->end_ns};
}

void verbose_xml_add_kickoff(struct verbose_xml *xml, const struct description *description,
                             const struct cycle_record *cycle)
{
    const struct heap_parts *parts = &cycle->parts_before;
    if (description->has_regions || description->config.quantum.number)
        return;
    bytes_print(&xml->text,
                "<concurrent-kickoff " ID_AND_TIME ">\n  <kickoff reason=\"%s\" targetBytes=\"%zu\" "
                "thresholdFreeBytes=\"%zu\" remainingFree=\"%zu\" tenureFreeBytes=\"%zu\"",
                ++xml->last_id, verbose_xml_stamp(xml, cycle->start_ns), cycle->reason,
                cycle->concurrent.expected_work_bytes, cycle->concurrent.runway_bytes,
                free_bytes_in(parts, PARTS_ALL), free_bytes_in(parts, PARTS_TENURED));
    if (description->config.young_collector.text)
        bytes_print(&xml->text, " nurseryFreeBytes=\"%zu\"", free_bytes_in(parts, PARTS_NURSERY));
    bytes_print(&xml->text, " />\n</concurrent-kickoff>\n");
}

static void begin_marking(const struct stanzas *stanzas)
{
    stanzas->xml->open.is_marking = true;
    bytes_print(stanzas->out,
                "<concurrent-start " ID_AND_TIME " type=\"%s\" contextid=\"%lu\">\n"
                "  <concurrent-mark-start scanTarget=\"%zu\" />\n</concurrent-start>\n\n",
                stanza_id(stanzas), stanza_stamp(stanzas), stanzas->type, stanzas->context,
                stanzas->cycle->concurrent.expected_work_bytes);
}

static void end_marking(const struct stanzas *stanzas)
{
    const struct cycle_record *cycle = stanzas->cycle;
    if (!stanzas->xml->open.is_marking)
        return;
    stanzas->xml->open.is_marking = false;
    bytes_print(stanzas->out,
                "<concurrent-end " ID_AND_TIME " type=\"%s\" contextid=\"%lu\">\n"
                "  <concurrent-mark-end bytesScanned=\"%zu\" reasonForTermination=\"%s\" />\n"
                "</concurrent-end>\n\n",
                stanza_id(stanzas), stanza_stamp(stanzas), stanzas->type, stanzas->context,
                cycle->concurrent.traced_in_background_bytes, cycle->halt.reason ?: "work target met");
}

static void add_final_notice(const struct stanzas *stanzas)
{
    const struct concurrent_record *work = &stanzas->cycle->concurrent;
    uint64_t interval_ns = stanza_take_interval_ns(stanzas, STANZA_FINAL_PAUSE);
    bytes_print(stanzas->out,
                "<concurrent-global-final " ID_AND_TIME " contextid=\"%lu\" intervalms=\"" MS "\">\n"
                "  <concurrent-trace-info reason=\"%s\" tracedByMutators=\"%zu\" tracedByHelpers=\"%zu\" "
                "cardsCleaned=\"%zu\" workStackOverflowCount=\"0\" />\n</concurrent-global-final>\n",
                stanza_id(stanzas), stanza_stamp(stanzas), stanzas->context, AS_MILLISECONDS(interval_ns),
                stanzas->cycle->halt.reason ?: "tracing completed", work->traced_by_program_bytes,
                work->traced_in_background_bytes, work->cleaned_cards);
}

/* A global mark phase that is halted, unless it is abandoned, ends as a global collection. */
static void add_continuation(struct stanzas *stanzas)
{
    const char *type = cycle_type_name(CYCLE_BALANCED_GLOBAL);
    bytes_print(stanzas->out,
                "<cycle-continue " ID_AND_TIME " oldtype=\"%s\" newtype=\"%s\" contextid=\"%lu\" />\n",
                stanza_id(stanzas), stanza_stamp(stanzas), stanzas->type, type, stanzas->context);
    stanzas->type = type;
}

static uint64_t tracing_ns(const struct verbose_pause *pause)
{
    return pause->phase_ns[PHASE_ROOTS] + pause->phase_ns[PHASE_MARK] + pause->phase_ns[PHASE_WEAK];
}

/* What the cards lead to is traced with the rest. */
static void add_card_cleaning(struct stanzas *stanzas)
{
    stanza_begin_operation(stanzas, "card-cleaning", stanzas->pause->phase_ns[PHASE_CARDS], false);
    bytes_print(stanzas->out,
                "  <card-cleaning cardsCleaned=\"%zu\" bytesTraced=\"0\" workStackOverflowCount=\"0\" />\n"
                "</gc-op>\n",
                stanzas->pause->cleaned_cards);
}

static void add_increment(struct stanzas *stanzas)
{
    const struct verbose_pause *pause = stanzas->pause;
    if (pause->phase_ns[PHASE_CARDS])
        add_card_cleaning(stanzas);
    stanza_begin_operation(stanzas, is_mark_phase(stanzas->cycle) ? "mark increment" : "tracing",
                           tracing_ns(pause), false);
    bytes_print(stanzas->out, "  <trace bytesTraced=\"%zu\" workStackOverflowCount=\"0\" />\n</gc-op>\n",
                pause->traced_bytes);
}

static void add_body(struct stanzas *stanzas)
{
    const struct verbose_pause *pause = stanzas->pause;
    stanza_begin_body(stanzas);
    if (pause->ends_marking) {
        add_card_cleaning(stanzas);
        stanza_add_mark(stanzas, tracing_ns(pause));
    }
    if (pause->sweeps)
        stanza_add_sweep(stanzas);
    else if (!pause->ends_marking)
        add_increment(stanzas);
    stanza_end_body(stanzas);
}

static void add_pause(struct stanzas *stanzas)
{
    const struct cycle_record *cycle = stanzas->cycle;
    const struct verbose_pause *pause = stanzas->pause;
    bool has_body = is_mark_phase(cycle) || pause->ends_marking || pause->sweeps;
    if (pause->ends_marking)
        end_marking(stanzas);
    stanza_begin_pause(stanzas);
    if (is_mark_phase(cycle) && !cycle->halt.reason)
        stanza_add_taxation(stanzas, cycle->concurrent.runway_bytes);
    if (!stanzas->context)
        stanza_begin_cycle(stanzas);
    if (cycle->halt.reason)
        stanza_add_halt(stanzas);
    if (cycle->halt.reason && !cycle->abandoned && is_mark_phase(cycle))
        add_continuation(stanzas);
    if (pause->ends_marking && !is_mark_phase(cycle))
        add_final_notice(stanzas);
    if (has_body)
        add_body(stanzas);
    else if (cycle->pause_kind != PAUSE_INITIAL)
        add_increment(stanzas);
    stanza_add_resize(stanzas);
    if (pause->is_last)
        stanza_end_cycle(stanzas);
    stanza_end_pause(stanzas);
    if (cycle->pause_kind == PAUSE_INITIAL)
        begin_marking(stanzas);
}

void verbose_xml_add_pause(struct verbose_xml *xml, const struct description *description,
                           const struct cycle_record *cycle, const struct verbose_pause *pause)
{
    struct stanzas stanzas = stanzas_for(xml, description, cycle, pause);
    if (description->config.quantum.number)
        metronome_add_pause(&stanzas);
    else
        add_pause(&stanzas);
    xml->open.context = pause->is_last ? 0 : stanzas.context;
}

void verbose_xml_add_end(struct verbose_xml *xml, const struct description *description,
                         const struct cycle_record *cycle)
{
    struct stanzas stanzas = stanzas_for(xml, description, cycle, NULL);
    if (stanzas.context && description->config.quantum.number) {
        metronome_end_cycle(&stanzas);
    } else if (stanzas.context) {
        end_marking(&stanzas);
        stanza_end_cycle(&stanzas);
    }
    xml->open.context = 0;
}
